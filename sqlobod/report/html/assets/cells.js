// The suspect cells: their rows' keys, to search by, and a file for a spreadsheet.

const cells = JSON.parse(await unpack(report.cells.packed)).map(
  ([place, column, value, expected, ...key]) => ({ place, column, value, expected, key }),
);
const cellsByFinding = grouped(cells, (cell) => cell.place); // null has those of unlisted findings
const columnTitle = (name) => (name === "row_number" ? "Row" : name);
const keyTitle = report.keyNames.map(columnTitle).join(", ");
const keyText = ({ key }) => (key.length > 1 ? `(${key.join(", ")})` : (key[0] ?? "(missing)"));

const inOrder = new Intl.Collator("en", { numeric: true }).compare;

const findings = report.findings.map((finding, place) => {
  const own = cellsByFinding.get(place) ?? [];
  const keys = keyTitle ? [...new Set(own.map(keyText))].sort(inOrder) : [];
  return { ...finding, place, cells: own, keys };
});

/** A spreadsheet runs text that starts like a formula, unless it is a plain number. */
function field(value) {
  const text = String(value ?? "");
  const isLive = /^\s*[=+\-@]|^[\t\r]/.test(text) && !/^[+-]?\d*[.,]?\d+(e[+-]?\d+)?$/i.test(text);
  return `"${isLive ? "'" : ""}${text.replaceAll('"', '""')}"`;
}

function saveCells(chosen) {
  const lines = chosen.map(({ place, key, column, value, expected }) => {
    const finding = findings[place];
    const verdict = finding && (markOf(finding).verdict ?? finding.decision);
    return [...key, column, value, expected, finding?.explanation, verdict];
  });
  const header = [...report.keyNames, "column", "value", "expected", "reason", "decision"];
  const text = [header, ...lines].map((line) => `${line.map(field).join(",")}\r\n`).join("");
  save("suspect-cells.csv", `\ufeff${text}`, "text/csv"); // the mark tells Excel that it is UTF-8
}
