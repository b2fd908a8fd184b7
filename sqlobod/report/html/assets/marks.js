// The reader's decisions: kept in the browser, and taken away as TOML for the config file.

// Each mark is stored apart, so that two tabs cannot erase each other's. It goes by the finding's
// id, so a later report on the same source has it too.
const storageKey = ({ id, place }) => `sqlobod ${id ? `${report.source} ${id}` : `${report.storage} ${place}`}`;
const marks = new Map(findings.map((finding) => [finding, storedMark(finding)]));
const markOf = (finding) => marks.get(finding);
let isUnsaved = false;

function storedMark(finding) {
  try {
    return JSON.parse(localStorage.getItem(storageKey(finding))) ?? {};
  } catch {
    return {};
  }
}

/** Changes some fields of these findings' marks. An undone verdict leaves its reason behind. */
function mark(chosen, change) {
  for (const finding of chosen) {
    marks.set(finding, { ...markOf(finding), ...change });
    try {
      localStorage.setItem(storageKey(finding), JSON.stringify(markOf(finding)));
    } catch {
      isUnsaved = true; // some viewers have no storage
    }
  }
  showMarks();
}

function toml(value) {
  if (Array.isArray(value)) return `[${value.map(toml).join(", ")}]`;
  if (value === null) return "{}";
  return JSON.stringify(value.toWellFormed?.() ?? value).replaceAll("\x7f", "\\u007f");
}

function decision(finding, { columns, values, column, masked }) {
  const { verdict, reason, expires, expected } = markOf(finding);
  const lines = [
    `[[${report.heading}]]`,
    `verdict = ${toml(verdict)}`,
    `columns = ${toml(columns)}`,
    `values = ${toml(values)}`,
    ...(column ? [`column = ${toml(column)}`] : []),
    ...(expected && verdict === "wrong" ? [`expected = ${toml(expected)}`] : []),
    `reason = ${toml(reason?.trim() || "No reason was given.")}`,
    ...(expires ? [`expires = ${expires}`] : []),
  ];
  if (!masked) return lines.join("\n") + "\n";
  const rows = finding.keys.length ? `${keyTitle} ${finding.keys[0]}` : finding.explanation;
  const lead = `Put in the hidden values of ${toml(rows)}, then take the # off these lines.`;
  return [lead, ...lines].map((line) => `# ${line}\n`).join("");
}

function showMarks() {
  const marked = findings.filter((finding) => markOf(finding).verdict);
  const each = (finding) => finding.decisions.map((cell) => decision(finding, cell));
  $("#decisions-text").value = $("#decisions-printed").textContent = [...new Set(marked.flatMap(each))].join("\n");
  $("#mark-count").textContent = marked.length || "";
  $("#copy-decisions").disabled = $("#save-decisions").disabled = !marked.length;
  for (const view of $$(".finding, .together")) view.refresh();
}

if (findings.length && report.takesDecisions) {
  const box = $("#decisions-text");
  $("#copy-decisions").onclick = (event) => copy(event.target, box.value, box);
  $("#save-decisions").onclick = () => save("decisions.toml", box.value, "application/toml");
  const byKey = new Map(findings.map((finding) => [storageKey(finding), finding]));
  let isDue = false; // another tab may mark thousands at once
  addEventListener("storage", ({ key }) => {
    if (!byKey.has(key)) return;
    marks.set(byKey.get(key), storedMark(byKey.get(key)));
    isDue ||= setTimeout(() => ((isDue = false), showMarks()));
  });
  addEventListener("beforeunload", (event) => isUnsaved && event.preventDefault());
  showMarks();
}
