// The list of findings: filtered, sorted, and grouped by cause.

const KINDS = {
  contradiction: ["values that do not go together", "Contradiction"],
  rare_value: ["rare values", "Rare value"],
  new_value: ["values that the earlier data did not have", "New value"],
  out_of_range: ["values out of range", "Out of range"],
  isolated: ["numbers that set a row apart", "Isolated"],
  misspelling: ["misspellings", "Misspelling"],
  bad_format: ["values in an odd format", "Bad format"],
  placeholder: ["placeholders for no value", "Placeholder"],
  missing: ["missing values", "Missing"],
  wrong_order: ["values in the wrong order", "Wrong order"],
  wrong_arithmetic: ["figures that do not add up", "Wrong arithmetic"],
  duplicate: ["duplicates", "Duplicate"],
  orphan: ["values that the parent table lacks", "Orphan"],
  unusual_load: ["a load unlike the others", "Unusual load"],
};
const kindOf = (kind) => KINDS[kind] ?? Array(2).fill(kind.replaceAll("_", " "));
const rowsOf = (members) => members.reduce((rows, each) => rows + each.rows, 0);
// Each compares two lists of findings: two groups, or two findings alone.
const ORDERS = {
  rows: (a, b) => rowsOf(b) - rowsOf(a),
  worst: (a, b) => a[0].place - b[0].place,
  columns: (a, b) => a[0].column.localeCompare(b[0].column),
};
const lower = (text) => String(text ?? "").toLowerCase();

for (const finding of findings) {
  const { id, explanation, decisions, value, expected, columns, examples, cells } = finding;
  const values = decisions.flatMap((cell) => cell.values);
  const named = [id, value, expected, ...values, ...columns, ...(examples?.rows.flat() ?? [])];
  finding.terms = new Set([...named, ...cells.flatMap((cell) => [...cell.key, cell.value])].map(lower));
  finding.words = [lower(explanation), ...finding.terms].join("\n");
}

/** 2 for a finding with whole values or keys as the search has them, 1 for fragments, or else 0. */
function fit({ terms, words }, search) {
  const parts = search.split(/\s+/);
  if (!search || terms.has(search) || parts.every((part) => terms.has(part))) return 2;
  return Number(parts.every((part) => words.includes(part)));
}

function showFindings(isForPrint) {
  const chosen = Object.fromEntries(new FormData($("#filters")));
  const { kind, column, verdict, search: typed = "" } = isForPrint ? {} : chosen;
  const search = lower(typed).trim();
  const isSought = (cell) => search && cell.key.some((part) => lower(part) === search);
  for (const each of findings) {
    each.fit = fit(each, search);
    each.sought = each.cells.filter(isSought).map(keyText);
  }
  const order = (a, b) => b[0].fit - a[0].fit || ORDERS[chosen.order](a, b);
  const matching = findings
    .filter((each) => each.fit && (!kind || each.kind === kind))
    .filter((each) => !column || each.column === column || each.cells.some((cell) => cell.column === column))
    .filter((each) => !verdict || verdictOf(each) === verdict)
    .sort((a, b) => order([a], [b]));
  const groups = [...grouped(matching, (each) => `${each.fit} ${each.kind} ${each.column}`).values()].sort(order);

  const first = isForPrint ? Infinity : groups.length > 2 ? 3 : 10;
  paged($("#groups"), groups, (group) => groupView(group, first), isForPrint ? Infinity : 8, "group");
  if (!matching.length) $("#groups").append(element("p", { textContent: "No finding matches." }));
  const isAll = matching.length === findings.length;
  $("#match-count").textContent = isAll ? "" : `${matching.length} of ${findings.length} match`;
  $("#all .together")?.remove();
  if (matching.length > 1) $("#all").prepend(togetherView(matching));
  offerCells(isAll ? cells : matching.flatMap((each) => each.cells));
  tellUnlisted(search, (cellsByFinding.get(null) ?? []).filter(isSought));
}

function offerCells(chosen) {
  const button = $("#save-cells");
  const cut = report.cells.leftOut ? ` (the page leaves out ${report.cells.leftOut.toLocaleString("en")})` : "";
  button.textContent = `Save ${plural(chosen.length, "suspect cell")} for a spreadsheet${cut}`;
  button.hidden = !chosen.length;
  button.onclick = () => saveCells(chosen);
}

/** A search must not pass a flagged row off as a good one. */
function tellUnlisted(search, found) {
  const lines = found.slice(0, KEYS_SHOWN).map(
    (cell) => `${keyTitle} ${keyText(cell)} is flagged in ${cell.column}, by a finding that this page does not list.`,
  );
  if (search && report.cells.leftOut) {
    lines.push(`The search cannot see ${plural(report.cells.leftOut, "suspect cell")} that did not fit on this page.`);
  }
  Object.assign($("#unlisted"), { textContent: lines.join(" "), hidden: !lines.length });
}

function groupView(members, first) {
  const { column, kind, fit } = members[0];
  const mendable = members.flatMap((each) => each.cells).filter((cell) => cell.expected !== null);
  const fixes = [...grouped(mendable, (cell) => `${cell.value ?? "(missing)"} → ${cell.expected}`)];
  const [fix, fixed] = fixes.sort(([, a], [, b]) => b.length - a.length)[0] ?? [];
  const hasChoice = fixes.length > 1 && fixed.length > 1 && !members[0].masked;
  const known = mendable.length ? `; ${plural(mendable.length, "cell")} with a likely value` : "";
  const view = filled("#group", {
    h3: `${column}: ${kindOf(kind)[0]}${fit < 2 ? " (partial matches)" : ""}`,
    ".size": `${plural(rowsOf(members), "row")} in ${plural(members.length, "finding")}${rowsOf(members) > 1 ? known : ""}`,
    ".fix": hasChoice ? `Largest fix: ${fix}, in ${plural(fixed.length, "row")}` : "",
  });
  if (members.length > 1) $(".heading", view).append(togetherView(members));
  paged($(".members", view), members, findingView, first, "finding");
  return view;
}

if (findings.length) {
  const form = $("#filters");
  const distinct = (values) => [...new Set(values)].sort((a, b) => a.localeCompare(b));
  const columns = distinct(findings.flatMap((each) => [each.column, ...each.cells.map((cell) => cell.column)]));
  const kinds = distinct(findings.map((each) => each.kind));
  form.elements.kind.append(...kinds.map((kind) => new Option(kindOf(kind)[1], kind)));
  form.elements.column.append(...columns.map((name) => new Option(name, name)));
  form.elements.search.oninput = () => showFindings();
  for (const select of $$("select", form)) select.onchange = () => showFindings();
  form.onsubmit = (event) => event.preventDefault();
  for (const button of $$("#trouble button")) {
    button.disabled = !columns.includes(button.dataset.column);
    button.onclick = () => {
      form.reset();
      form.elements.column.value = button.dataset.column;
      showFindings();
      $("#findings").scrollIntoView();
    };
  }
  addEventListener("beforeprint", () => showFindings(true));
  addEventListener("afterprint", () => showFindings());
  showFindings();
}
document.body.dataset.ready = "true";
