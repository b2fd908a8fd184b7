// Small helpers. The data reaches the page only as textContent, so no value can become markup.

const $ = (selector, within = document) => within.querySelector(selector);
const report = JSON.parse($("#data").textContent);
const plural = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;

function element(tag, properties) {
  return Object.assign(document.createElement(tag), properties);
}

/** A copy of a template, with a text for each selector in `texts`. */
function filled(template, texts) {
  const copy = $(template).content.firstElementChild.cloneNode(true);
  for (const [selector, text] of Object.entries(texts)) $(selector, copy).textContent = text;
  return copy;
}

/** Shows the `first` items, and a button that brings more. */
function paged(parent, items, view, first, noun) {
  const more = element("button", { className: "more" });
  let shown = 0;
  const show = (count) => {
    more.before(...items.slice(shown, shown + count).map(view));
    shown += count;
    more.textContent = `Show more (${plural(items.length - shown, noun)} left)`;
    if (shown >= items.length) more.remove();
  };
  more.onclick = () => show(25);
  parent.replaceChildren(more);
  show(first);
}

/** Where the browser refuses the clipboard, the text is selected for the reader to copy. */
async function copy(button, text, holder) {
  try {
    await navigator.clipboard.writeText(text);
    button.textContent = "Copied";
  } catch {
    if (holder.select) holder.select();
    else getSelection().selectAllChildren(holder);
    button.textContent = "Press Ctrl+C";
  }
  setTimeout(() => (button.textContent = "Copy"), 2500);
}
