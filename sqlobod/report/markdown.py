"""Results as Markdown, for a job's summary page or a message to the team."""

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from sqlobod.names import printable
from sqlobod.report.result import Result

if TYPE_CHECKING:
    from sqlobod.report.many import Results

MOST_TOLD = 10  # tables whose findings are listed, so that it stays a message
VERDICTS = {0: "passed", 1: "failed", 2: "could not run in full", 3: "found no rows"}
# What starts markup, a link or an emoji. An underscore within a word does not.
_MARKUP = re.compile(r"[\\`*\[\]<>|~&$]|(?<![^\W_])_|_(?![^\W_])|:(?=//|\w+:)|(?<=www)\.")


def markdown(results: "Results", top: int) -> str:
    return "\n".join(_lines(results, top))


def _lines(results: "Results", top: int) -> Iterator[str]:
    title = _text(results.title)
    yield f"## Check of {title} {VERDICTS[results.status]}" if results.is_check else f"## {title}"
    yield from ("", results.headline, "")
    if results.lines:
        yield "| table | status | rows | flagged | findings |"
        yield "|---|---|--:|--:|--:|"
    for line in results.lines:
        counts = " | ".join(f"{line[each]:,}" for each in ("rows", "rows_flagged", "findings"))
        yield f"| {_text(line['table'])} | {line['status']} | {counts} |"
    for table, error in results.errors.items():
        yield from ("", f"**{_text(table)}** could not be read: {_text(error)}")
    told = [line["table"] for line in results.lines if line["status"] in ("failed", "flagged")]
    for table in list(results) if len(results) == 1 else told[:MOST_TOLD]:
        yield from ("", f"### {_text(table)}", "")
        yield from _findings(results[table], top)


def _findings(result: Result, top: int) -> Iterator[str]:
    records = result.records(top)
    for number, each in enumerate(records, 1):
        yield f"{number}. {_text(each['explanation'])} (`{each['id']}`)"
    if (more := result.findings_total - len(records)) > 0:
        yield from ("", f"And {more:,} more.")
    for notice in result.notices:
        yield from ("", _text(result.outcome.origin.public(notice)))


def _text(words: str) -> str:
    """A word joiner keeps a value such as @here from calling anybody."""
    escaped = _MARKUP.sub(r"\\\g<0>", printable(words))
    return re.sub(r"(?<!\w)@", "@\u2060", escaped)
