// One finding: its words, its rows, its picture and its mark.

const KEYS_SHOWN = 10;
const today = () => new Date().toLocaleDateString("sv"); // Swedish writes 2030-06-30

function findingView(finding) {
  const others = finding.rows_alike - finding.rows;
  const overlap = others > 0 ? ` It also returns ${plural(others, "row")} of other findings.` : "";
  const view = filled("#finding", {
    ".column": finding.column,
    ".value": finding.value,
    ".expected": finding.expected,
    ".sentence": finding.explanation,
    ".rows": plural(finding.rows, "row"),
    ".keys": keysText(finding),
    ".score": `Score ${finding.score.toFixed(2)}`,
    ".rule": `Rule: ${finding.rule}`,
    pre: finding.select,
    ".advice": report.advice + overlap,
  });
  $(".score", view).title = "How sure the check is, from 0 to 1";
  $(".is", view).hidden = finding.value === null;
  $(".usual", view).hidden = finding.expected === null;
  $(".decided", view).hidden = finding.decision !== "wrong";
  $(".copy", view).onclick = (event) => copy(event.target, finding.select, $("pre", view));
  disclose($(".sql", view), finding.select, $(".select", view));
  disclose($(".see", view), finding.spot, $("figure", view), (figure) =>
    draw(figure, report.charts[finding.spot.chart], finding.spot),
  );
  if (finding.examples) showExamples($(".examples", view), finding);
  if (report.takesDecisions) offerMarks(view, finding);
  else $$(".verdicts, .why", view).forEach((part) => part.remove());
  return view;
}

/** The keys that were searched for come first. */
function keysText({ keys, rows, sought = [] }) {
  const shown = [...new Set([...sought, ...keys.slice(0, KEYS_SHOWN)])].slice(0, KEYS_SHOWN);
  const more = Math.max(keys.length, report.cells.leftOut ? rows : 0) > shown.length ? ", …" : "";
  return shown.length ? `${keyTitle}: ${shown.join(", ")}${more}` : "";
}

function disclose(button, hasContent, part, onOpen) {
  button.hidden = !hasContent;
  button.onclick = () => {
    part.hidden = !part.hidden;
    button.setAttribute("aria-expanded", !part.hidden);
    if (!part.hidden) onOpen?.(part);
  };
}

function showExamples(table, { column, expected, examples: { columns, rows, normal } }) {
  const line = (tag, lead, texts, className = "") => {
    const row = element("tr", { className });
    const classOf = (place) => (columns[place] === column ? "blamed" : "");
    row.append(element(tag, { textContent: lead }));
    row.append(...texts.map((text, place) => element(tag, { textContent: text, className: classOf(place) })));
    return row;
  };
  table.append(line("th", "", columns.map(columnTitle)), ...rows.map((row) => line("td", "Flagged", row)));
  if (normal) table.append(line("td", "Normal", normal, expected === null ? "normal" : "normal likely"));
}

function offerMarks(view, finding) {
  const buttons = $$(".verdicts button", view);
  const inputs = $$(".why input", view);
  const refusal = $(".refusal", view);
  view.refresh = () => {
    const own = markOf(finding);
    view.dataset.verdict = own.verdict ?? "";
    for (const button of buttons) button.setAttribute("aria-pressed", button.value === own.verdict);
    for (const input of inputs) {
      const isBeingTyped = input === document.activeElement && document.hasFocus();
      if (!isBeingTyped) input.value = own[input.name] ?? "";
    }
  };
  for (const button of buttons) {
    button.onclick = () => {
      const isUndo = markOf(finding).verdict === button.value;
      mark([finding], { verdict: isUndo ? null : button.value });
    };
  }
  for (const input of inputs) {
    input.oninput = () => {
      const isPast = input.name === "expires" && input.value && input.value < today();
      refusal.textContent = isPast ? "That day is past, so it was not taken. Choose today or a later one." : "";
      if (!isPast) mark([finding], { [input.name]: input.value });
    };
  }
  $("[name=expires]", view).min = today();
  $("[name=expected]", view).placeholder = finding.expected ?? "";
  $(".right", view).hidden = !finding.decisions[0]?.column || finding.value === null;
  $(".verdicts", view).hidden = !finding.decisions.length;
  view.refresh();
}

/** Marks many findings at once. It leaves alone those that are decided, and can be undone. */
function togetherView(members) {
  const view = filled("#together", {});
  const [accept, wrong, undo] = $$("button", view);
  const open = () => members.filter((each) => each.decisions.length && verdictOf(each) === "none");
  let marked = [];
  view.refresh = () => {
    const count = open().length;
    const which = count === members.length ? `all ${count}` : `the other ${count}`;
    accept.textContent = `Accept ${which}`;
    wrong.textContent = `Mark ${which} wrong`;
    undo.textContent = `Undo these ${marked.length}`;
    accept.hidden = wrong.hidden = !count || marked.length > 0;
    $(".done", view).hidden = !marked.length;
  };
  accept.onclick = wrong.onclick = ({ target }) => {
    marked = open();
    view.verdict = target.value;
    mark(marked, { verdict: target.value });
    $("input", view).focus();
  };
  // A reason that was typed for one finding stays, and so does a verdict that was changed since.
  const untouched = () => marked.filter((each) => markOf(each).verdict === view.verdict);
  let reason = "";
  $("input", view).oninput = ({ target }) => {
    const chosen = untouched().filter((each) => (markOf(each).reason || reason) === reason);
    mark(chosen, { reason: (reason = target.value) });
  };
  undo.onclick = () => {
    const chosen = untouched();
    marked = [];
    mark(chosen, { verdict: null });
    accept.focus();
  };
  view.hidden = !report.takesDecisions;
  view.refresh();
  return view;
}

const verdictOf = (finding) => markOf(finding).verdict ?? finding.decision ?? "none";
