// Small helpers. The data reaches the page only as textContent, so no value can become markup.

const $ = (selector, within = document) => within.querySelector(selector);
const $$ = (selector, within = document) => [...within.querySelectorAll(selector)];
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

async function unpack(base64) {
  const bytes = Uint8Array.from(atob(base64), (character) => character.charCodeAt(0));
  const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"));
  return new Response(stream).text();
}

function grouped(items, keyOf) {
  const groups = new Map();
  for (const item of items) {
    const key = keyOf(item);
    if (groups.has(key)) groups.get(key).push(item);
    else groups.set(key, [item]);
  }
  return groups;
}

function save(name, text, type) {
  element("a", { href: URL.createObjectURL(new Blob([text], { type })), download: name }).click();
}

/** Shows the `first` items, and a button that brings more. The keyboard moves on to those. */
function paged(parent, items, view, first, noun) {
  const more = element("button", { className: "more" });
  let shown = 0;
  const show = (count) => {
    const views = items.slice(shown, shown + count).map(view);
    more.before(...views);
    shown += count;
    more.textContent = `Show more (${plural(items.length - shown, noun)} left)`;
    if (shown >= items.length) more.remove();
    return views;
  };
  more.onclick = () => show(25)[0].focus();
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
