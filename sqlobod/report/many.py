"""What a job on many tables found."""

import json
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Generic, TypeVar

from sqlobod.report.check import CheckResult
from sqlobod.report.result import FINDING_COLUMNS, Result
from sqlobod.report.tables import Record, frame
from sqlobod.rules.finding import plural
from sqlobod.writing import replacing

if TYPE_CHECKING:
    import pandas as pd


T = TypeVar("T")
SUMMARY_COLUMNS = ("table", "status", "rows", "rows_flagged", "findings", "score", "worst", "id")
REFERENCE_COLUMNS = ("table", "columns", "parent", "key")
# From the worst to the best. A scan has no limit to pass, so its tables are flagged or clean.
# One that has no rule is unchecked.
STATUSES = ("failed", "no rows", "flagged", "unchecked", "passed", "clean")


class ByTable(Mapping[str, T], Generic[T]):
    def __init__(self, tables: dict[str, T], errors: dict[str, str]) -> None:
        self.tables = tables
        self.errors = errors  # for each table that could not be read, the reason

    def __getitem__(self, name: str) -> T:
        return self.tables[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self.tables)

    def __len__(self) -> int:
        return len(self.tables)


class Results(ByTable[Result]):
    """Each table's result, by its name, the worst first."""

    def __init__(
        self,
        title: str,
        tables: dict[str, Result],
        errors: dict[str, str],
        empty: Sequence[str] = (),
        is_check: bool = False,
    ) -> None:
        self.title, self.empty, self.is_check = title, list(empty), is_check
        self.lines = sorted((_line(*each) for each in tables.items()), key=_rank)
        super().__init__({line["table"]: tables[line["table"]] for line in self.lines}, errors)

    @classmethod
    def of(cls, result: Result) -> "Results":
        name = result.outcome.origin.public(result.source_name)
        return cls(name, {name: result}, {}, is_check=isinstance(result, CheckResult))

    @property
    def summary(self) -> "pd.DataFrame":
        """One row for each table: its rows, its trouble and its worst finding."""
        return frame(self.lines, SUMMARY_COLUMNS)

    @cached_property
    def findings(self) -> "pd.DataFrame":
        """Those of every table."""
        return frame(self.records(), ("table", *FINDING_COLUMNS))

    def records(self) -> list[Record]:
        return [{"table": name} | each for name in self for each in self[name].records()]

    @property
    def references(self) -> "pd.DataFrame":
        """The references that were checked."""
        return frame(self.reference_records(), REFERENCE_COLUMNS)

    def reference_records(self) -> list[Record]:
        return [
            {"table": name, "columns": rule.columns, "parent": other.title}
            | {"key": tuple(feature.name for feature in other.features)}
            for name in sorted(self)
            for rule in self[name].outcome.model.rules
            for other in rule.tables
        ]

    @property
    def status(self) -> int:
        """The command's exit status: that of a check of the worst table."""
        statuses = {line["status"] for line in self.lines}
        return 2 if self.errors else 1 if "failed" in statuses else 3 * ("no rows" in statuses)

    @property
    def passed(self) -> bool:
        """Whether every table could be read and, in a check, passed."""
        return self.status == 0

    @property
    def headline(self) -> str:
        counts = {each: sum(line["status"] == each for line in self.lines) for each in STATUSES}
        counts = {"could not be read": len(self.errors)} | counts | {"empty": len(self.empty)}
        states = ", ".join(f"{count:,} {state}" for state, count in counts.items() if count)
        rows, flagged = (
            sum(line[each] for line in self.lines) for each in ("rows", "rows_flagged")
        )
        tables = plural(sum(counts.values()), "table")
        states = states.replace("no rows", "with no rows")
        return f"{tables}, {flagged:,} of {plural(rows, 'row')} flagged ({states})."

    @property
    def inputs(self) -> set[Path]:
        return {file for result in self.values() for file in result.outcome.inputs}

    def to_json(self) -> str:
        report = {"passed": self.passed} if self.is_check else {}
        tables = {name: json.loads(result.to_json()) for name, result in self.items()}
        others = {
            "references": self.reference_records(),
            "errors": self.errors,
            "empty": self.empty,
        }
        return json.dumps({**report, "tables": tables, **others}, allow_nan=False)

    def to_junit(self, top: int = 10) -> str:
        """A test for each table, as the XML that CI pages show."""
        from sqlobod.report.junit import junit

        return junit(self, top)

    def to_markdown(self, top: int = 10) -> str:
        """A message for the team."""
        from sqlobod.report.markdown import markdown

        return markdown(self, top)

    def to_html(
        self, path: str | Path | None = None, mask: Iterable[str] = (), example_rows: int = 3
    ) -> str | None:
        """Write one report, with a page for each table. Without a path, return it."""
        from sqlobod.report.html.book import book

        text = book(self, [mask] if isinstance(mask, str) else list(mask), example_rows)
        if path is None:
            return text
        with replacing(path, self.inputs) as file:
            file.write(text.encode(errors="replace"))
        return None

    def __repr__(self) -> str:
        return f"<sqlobod.Results: {self.headline}>"

    def _repr_html_(self) -> str:
        return self.summary.to_html(index=False, na_rep="")


def _line(name: str, result: Result) -> Record:
    worst = next(iter(result.records(1)), {})
    if not isinstance(result, CheckResult):
        status = "flagged" if result.findings_total else "clean"
    elif result.rows_checked + result.rows_unscored:
        status = "passed" if result.passed else "failed"
    else:
        status = "no rows"
    if status in ("passed", "clean") and not result.outcome.rules:
        status = "unchecked"
    counts = (result.rows_checked, result.rows_flagged, result.findings_total)
    told = map(worst.get, ("score", "explanation", "id"))
    return dict(zip(SUMMARY_COLUMNS, (name, status, *counts, *told), strict=True))


def _rank(line: Record) -> tuple[int, float, float, str]:
    """By the worst finding's score to one place, since a hundredth says less than the rows do."""
    share = line["rows_flagged"] / max(line["rows"], 1)
    return STATUSES.index(line["status"]), -int(10 * (line["score"] or 0)), -share, line["table"]
