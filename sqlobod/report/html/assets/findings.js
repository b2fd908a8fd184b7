// The list of findings: filtered, sorted, and grouped by the columns involved.

const KINDS = {
  contradiction: ["Contradiction", "Known values that rarely or never go together"],
  rare_value: ["Rare value", "A value that is rare in itself, such as a typo"],
  new_value: ["New value", "A value that the earlier data did not have"],
  out_of_range: ["Out of range", "A measurement far from those of similar rows"],
  isolated: ["Isolated", "Numbers that together set a row apart from the others"],
};
const ORDERS = {
  worst: (a, b) => a.place - b.place,
  rows: (a, b) => b.rows - a.rows,
  columns: (a, b) => a.title.localeCompare(b.title),
};
const kindOf = (kind) => KINDS[kind] ?? [kind.replaceAll("_", " "), ""];

const findings = report.findings.map((finding, place) => ({
  ...finding,
  place,
  title: finding.columns.join(", "),
  words: [finding.explanation, ...finding.values, ...finding.keys, finding.id].join("\n").toLowerCase(),
}));

function matches(finding, { search, kind, column, verdict }) {
  return (
    search.toLowerCase().split(/\s+/).every((word) => finding.words.includes(word)) &&
    (!kind || finding.kind === kind) &&
    (!column || finding.columns.includes(column)) &&
    (!verdict || verdict === (marks[finding.place]?.verdict ?? "none"))
  );
}

function showFindings() {
  const filters = Object.fromEntries(new FormData($("#filters")));
  const matching = findings.filter((each) => matches(each, filters)).sort(ORDERS[filters.order]);
  const groups = new Map();
  for (const each of matching) groups.set(each.title, [...(groups.get(each.title) ?? []), each]);
  $("#match-count").textContent =
    matching.length < findings.length ? `${matching.length} of ${findings.length} match` : "";
  const first = groups.size > 2 ? 3 : 10;
  paged($("#groups"), [...groups.values()], (group) => groupView(group, first), 6, "group");
  if (!matching.length) $("#groups").append(element("p", { textContent: "No finding matches." }));
}

function groupView(members, first) {
  const { title, combination } = members[0];
  const view = filled("#group", { h3: title, ".size": plural(members.length, "finding") });
  $("a", view).hidden = !pictureOf(combination);
  $("a", view).onclick = () => showPicture(combination);
  paged($(".members", view), members, findingView, first, "finding");
  return view;
}

function findingView(finding) {
  const [kind, meaning] = kindOf(finding.kind);
  const unlisted = finding.rows > finding.keys.length ? ", …" : "";
  const others = finding.rows_alike - finding.rows;
  const overlap = others > 0 ? ` It also returns ${plural(others, "row")} of other findings.` : "";
  const view = filled("#finding", {
    ".column": finding.column,
    ".value": finding.value,
    ".expected": finding.expected,
    ".sentence": finding.explanation,
    ".kind": kind,
    ".rows": plural(finding.rows, "row"),
    ".score": `Score ${finding.score.toFixed(2)}`,
    ".keys": finding.keys.length ? `${report.keyTitle}: ${finding.keys.join(", ")}${unlisted}` : "",
    pre: finding.select,
    ".advice": report.advice + overlap,
  });
  $(".kind", view).title = meaning;
  $(".score", view).title = "How sure the check is, from 0 to 1";
  $(".usual", view).hidden = finding.expected === null;
  $("details", view).hidden = finding.select === null;
  $(".copy", view).onclick = (event) => copy(event.target, finding.select, $("pre", view));
  if (report.takesDecisions) offerMarks(view, finding.place);
  else view.querySelectorAll(".verdicts, .why").forEach((part) => part.remove());
  return view;
}

function offerMarks(view, place) {
  const buttons = view.querySelectorAll(".verdicts button");
  const inputs = view.querySelectorAll(".why input");
  const refresh = () => {
    const mark = marks[place] ?? {};
    view.dataset.verdict = mark.verdict ?? "";
    for (const button of buttons) button.setAttribute("aria-pressed", button.value === mark.verdict);
    for (const input of inputs) input.value = mark[input.name] ?? "";
  };
  for (const button of buttons) {
    button.onclick = () => {
      const undo = marks[place]?.verdict === button.value;
      setMark(place, undo ? null : { ...marks[place], verdict: button.value });
      refresh();
    };
  }
  for (const input of inputs) {
    input.oninput = () => setMark(place, { ...marks[place], [input.name]: input.value });
  }
  refresh();
}

if (findings.length) {
  const form = $("#filters");
  const distinct = (values) => [...new Set(values)].sort((a, b) => a.localeCompare(b));
  const columns = distinct(findings.flatMap((each) => each.columns));
  const kinds = distinct(findings.map((each) => each.kind));
  form.elements.kind.append(...kinds.map((kind) => new Option(kindOf(kind)[0], kind)));
  form.elements.column.append(...columns.map((name) => new Option(name, name)));
  form.elements.search.oninput = showFindings;
  for (const select of form.querySelectorAll("select")) select.onchange = showFindings;
  form.onsubmit = (event) => event.preventDefault();
  for (const button of document.querySelectorAll("#trouble button")) {
    button.disabled = !columns.includes(button.dataset.column);
    button.onclick = () => {
      form.reset();
      form.elements.column.value = button.dataset.column;
      showFindings();
      $("#findings").scrollIntoView();
    };
  }
  showFindings();
}
