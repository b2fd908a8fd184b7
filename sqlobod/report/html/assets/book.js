// Shows the summary, or the page of the table that the address names.

async function turn() {
  const packed = report[location.hash.match(/^#table-(\d+)$/)?.[1]];
  $("#summary").hidden = Boolean(packed);
  $("#table").hidden = !packed;
  const page = packed && new DOMParser().parseFromString(await unpack(packed), "text/html");
  $("#table iframe")?.remove();
  if (!page) return;
  $("#plotly", page).textContent = $("#plotly").textContent;
  // Without it, the page's own links would lead back to this one.
  page.head.prepend(element("base", { href: "about:srcdoc" }));
  const srcdoc = `<!doctype html>${page.documentElement.outerHTML}`;
  $("#table").append(element("iframe", { title: page.title, srcdoc }));
}

addEventListener("hashchange", turn);
turn();
