// The reader's decisions: kept in the browser, and taken away as TOML for the config file.

const STORAGE = `sqlobod ${report.storage}`;
const marks = storedMarks(); // by the finding's place in the report

function storedMarks() {
  try {
    return JSON.parse(localStorage.getItem(STORAGE)) ?? {};
  } catch {
    return {};
  }
}

function setMark(place, mark) {
  if (mark) marks[place] = mark;
  else delete marks[place];
  try {
    localStorage.setItem(STORAGE, JSON.stringify(marks));
  } catch {
    // Some viewers have no storage. The marks then last until the page is closed.
  }
  showDecisions();
}

function toml(value) {
  if (Array.isArray(value)) return `[${value.map(toml).join(", ")}]`;
  if (value === null) return "{}";
  return JSON.stringify(value.toWellFormed?.() ?? value).replaceAll("\x7f", "\\u007f");
}

function decision([place, { verdict, reason, expires }]) {
  const finding = report.findings[place];
  const lines = [
    "[[decisions]]",
    `verdict = ${toml(verdict)}`,
    `columns = ${toml(finding.columns)}`,
    `values = ${toml(finding.values)}`,
    `reason = ${toml(reason?.trim() || "No reason was given.")}`,
    ...(expires ? [`expires = ${expires}`] : []),
  ];
  if (!finding.masked) return lines.join("\n") + "\n";
  const rows = finding.keys.length ? `${report.keyTitle} ${finding.keys[0]}` : finding.explanation;
  const lead = `Put in the hidden values of ${toml(rows)}, then take the # off these lines.`;
  return [lead, ...lines].map((line) => `# ${line}\n`).join("");
}

function showDecisions() {
  const marked = Object.entries(marks);
  $("#decisions-text").value = marked.map(decision).join("\n");
  $("#mark-count").textContent = marked.length || "";
  $("#copy-decisions").disabled = $("#save-decisions").disabled = !marked.length;
}

if (report.findings.length && report.takesDecisions) {
  const box = $("#decisions-text");
  $("#copy-decisions").onclick = (event) => copy(event.target, box.value, box);
  $("#save-decisions").onclick = () => {
    const href = URL.createObjectURL(new Blob([box.value], { type: "application/toml" }));
    element("a", { href, download: "decisions.toml" }).click();
  };
  showDecisions();
}
