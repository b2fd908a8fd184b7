"""Every option, once. Python, the command line and the config file all read this list."""

import math
import os
import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, fields, replace
from numbers import Integral, Real
from typing import Any

from sqlobod.decision import Decision
from sqlobod.errors import SqlobodError, unknown
from sqlobod.link import Link

Names = tuple[str, ...]

METHODS = ("adaptive", "classic", "forest")
CLASSIC_OPTIONS = (
    "outlier_threshold",
    "local_cluster_threshold",
    "jump_threshold",
    "local_cluster_ratio",
)
# What can change once the counts are made, and what can differ from one source to the next.
VERDICT_OPTIONS = ("sensitivity", *CLASSIC_OPTIONS, "local_cluster_exceptions", "per_combination")
READING_OPTIONS = (
    *("key", "where", "null", "encoding", "sheet", "references"),
    *("max_findings", "timeout", "max_bytes", "memory_limit", "show_sql"),
)
# A refit chooses its combinations again when one of these changes.
DISCOVERY_OPTIONS = (
    *("columns", "exclude", "combinations", "always", "ignore", "max_combinations"),
    *("min_association", "max_p_value", "bins", "sample_size"),
)
DECISION_OPTIONS = ("config", "decisions")
FIT_ONLY, CHECK_ONLY = ("rediscover", "view"), ("fail_above", "history")
# These are never stored.
FLEETING_OPTIONS = (
    *("config", "timeout", "max_bytes", "memory_limit", "show_sql"),
    *FIT_ONLY,
    *CHECK_ONLY,
)
CHECK_OPTIONS = (*READING_OPTIONS, *DECISION_OPTIONS, *CHECK_ONLY)
INIT_OPTIONS = (
    *("key", "exclude", "ignore", "null", "encoding"),
    *("timeout", "memory_limit", "show_sql"),
)
EXPORT_OPTIONS = ("config", "key", "where", "references", "fail_above")


@dataclass(frozen=True)
class Shape:
    """What an option accepts. `read` gives the value in its one standard form, or raises."""

    name: str
    wanted: str
    read: Callable[[Any], Any]


def _text(value: object) -> str:
    if not isinstance(value, str):
        raise TypeError
    return value


def _names(value: str | Iterable[str]) -> Names:
    return (value,) if isinstance(value, str) else tuple(dict.fromkeys(map(_text, value)))


def _marks(value: str | float | Iterable[str | float]) -> Names:
    return tuple(map(str, value if isinstance(value, list | tuple | set) else [value]))


def _groups(value: Iterable[Iterable[str]], fewest: int = 2) -> tuple[Names, ...]:
    groups = tuple(map(_names, value))
    if isinstance(value, str) or not all(fewest <= len(group) <= 3 for group in groups):
        raise ValueError
    return groups


def _method(value: str) -> str:
    if _text(value) not in METHODS:
        raise unknown("method", value, METHODS)
    return value


def _flag(value: object) -> bool:
    if value not in (True, False):
        raise TypeError
    return bool(value)


def _limit(value: object) -> str:
    text = str(value).strip()
    if not re.fullmatch(r"[0-9]{1,18}|(100(\.0*)?|[0-9]{1,2}(\.[0-9]*)?|\.[0-9]+)%", text):
        raise ValueError
    return text


def _size(value: object) -> str:
    found = re.fullmatch(
        r"([0-9]{1,6}(?:\.[0-9]{1,6})?) *([KMGT]I?)B?", _text(value).strip().upper()
    )
    if not found or not float(found[1]):
        raise ValueError
    return f"{found[1]}{found[2].replace('I', 'i')}B"


def _per_combination(value: Any) -> dict[Names, dict[str, float]]:
    if isinstance(value, list):  # in a file: a table for each combination, with its `columns`
        value = {_names(own.pop("columns", ())): own for own in map(dict, value)}
    chosen = {}
    for columns, options in dict(value).items():
        for name in set(options) - set(CLASSIC_OPTIONS):
            raise unknown("option for one combination", name, CLASSIC_OPTIONS)
        checked = Settings().updated(**options)
        chosen[_groups([columns])[0]] = {name: getattr(checked, name) for name in options}
    return chosen


def _number(low: float, high: float = math.inf, whole: bool = False) -> Shape:
    def read(value: Any) -> float:
        if not isinstance(value, Integral if whole else Real) or not low <= float(value) <= high:
            raise ValueError
        return int(value) if whole else float(value)  # type: ignore[call-overload]

    span = f"of at least {low:,}" if high == math.inf else f"from {low:,} to {high:,}"
    return Shape("integer" if whole else "float", f"a {'whole ' * whole}number {span}", read)


TEXT = Shape("text", "text", _text)
FLAG = Shape("flag", "true or false", _flag)
NAMES = Shape("names", "a column name or a list of them", _names)
KIND_NAMES = Shape("kinds", "a kind of rule or a list of them", _names)
NAME_LIST = replace(NAMES, name="name list")
MARKS = Shape("marks", "a text or a list of them", _marks)
GROUPS = Shape("groups", "a list of combinations, each of two or three different columns", _groups)
LOOSE_GROUPS = Shape("groups", "a list of columns and combinations", lambda v: _groups(v, 1))
PER_COMBINATION = Shape("mapping", "a mapping from a combination to its options", _per_combination)
DECISIONS = Shape("mapping", "a list of decisions", lambda given: tuple(map(Decision.of, given)))
LINKS = Shape(
    "links",
    "a list of references, each like 'customer_id=customers.id' or with columns, parent and key",
    lambda given: tuple(map(Link.of, [given] if isinstance(given, str) else given)),
)
FILE = Shape("file", "the path of a file", os.fspath)
LIMIT = Shape("limit", "a number of rows, or a share such as '0.5%'", _limit)
SIZE = Shape("size", "a size with its unit, such as '4GB' or '512MiB'", _size)
SHARE = _number(0, 1)


def option(default: Any, shape: Shape, text: str, flag: str | None = None) -> Any:
    return field(default=default, metadata={"shape": shape, "help": text, "flag": flag})


@dataclass(frozen=True)
class Settings:
    config: str | None = option(None, FILE, "A TOML file of options and decisions.")

    # Reading the source
    key: Names = option((), NAMES, "A column that identifies a row. Repeat it for several.")
    where: str | None = option(None, TEXT, "Read only the rows that meet this SQL condition.")
    columns: Names = option((), NAME_LIST, "Look at these columns only.")
    exclude: Names = option((), NAMES, "A column that is never read.")
    null: Names = option((), MARKS, "Another spelling of a missing value in a file.")
    encoding: str | None = option(None, TEXT, "The text encoding of a file.")
    sheet: str | None = option(None, TEXT, "The sheet of a workbook.  [default: the fullest]")

    # Choosing what to check
    combinations: tuple[Names, ...] | None = option(
        None, GROUPS, "Check these columns together, and turn discovery off.", flag="combination"
    )
    always: tuple[Names, ...] = option((), GROUPS, "Check this combination, discovered or not.")
    ignore: tuple[Names, ...] = option(
        (), LOOSE_GROUPS, "Leave this column or combination out of discovery."
    )
    references: tuple[Link, ...] = option(
        (), LINKS, "A column whose values must be in another table or file.", flag="reference"
    )
    without: Names = option((), KIND_NAMES, "A kind of rule to leave out, such as unique.")
    max_combinations: int = option(
        200, _number(0, 1000, whole=True), "Discover combinations until there are so many."
    )
    min_association: float = option(0.5, SHARE, "How strongly columns must go together.")
    max_p_value: float = option(0.01, SHARE, "How significant an association must be.")
    bins: int = option(100, _number(2, 1000, whole=True), "Quantile bins for a measurement.")
    sample_size: int = option(
        100_000, _number(100, 2_000_000, whole=True), "Rows that discovery looks at."
    )

    # The verdict
    method: str = option(
        "adaptive", Shape("text", "a method's name", _method), "adaptive, classic or forest."
    )
    sensitivity: float = option(
        0.5, _number(0.01, 0.99), "adaptive: a row is flagged when its score is above 1 minus this."
    )
    outlier_threshold: float = option(0.01, SHARE, "classic: a share below this is low.")
    local_cluster_threshold: float = option(
        100, _number(0), "classic: a cell of this many rows is never an outlier."
    )
    jump_threshold: float = option(
        10, _number(1), "classic: the ratio between two counts that makes a jump."
    )
    local_cluster_ratio: float = option(
        0.05, SHARE, "classic: the most that the cells below the jump may hold."
    )
    local_cluster_exceptions: tuple[Names, ...] = option(
        (), GROUPS, "classic: a combination that is never skipped."
    )
    per_combination: Mapping[Names, Mapping[str, float]] | None = option(
        None, PER_COMBINATION, "classic: its four options, for one combination alone."
    )
    n_estimators: int = option(100, _number(1, 1000, whole=True), "forest: the number of trees.")
    max_samples: int = option(
        256, _number(2, 4096, whole=True), "forest: the rows that each tree is grown on."
    )
    contamination: float = option(
        0.01, _number(0, 0.5), "forest: the share of the training rows to flag."
    )
    random_state: int = option(42, _number(0, 2**32 - 1, whole=True), "forest: the seed.")
    decisions: tuple[Decision, ...] | None = option(
        None, DECISIONS, "Findings that the data's owner has accepted, or confirmed wrong."
    )

    # A stored model
    load_column: str | None = option(None, TEXT, "The column that tells one load from the next.")
    rediscover: bool = option(False, FLAG, "Choose combinations and bins anew, as in a first fit.")
    view: bool = option(False, FLAG, "Also make the views NAME_predictions and NAME_violations.")
    fail_above: str | None = option(
        None, LIMIT, "Fail when more rows than this are flagged.  [default: by rule]"
    )
    history: bool = option(
        False, FLAG, "Record the check in NAME_history, and tell new findings from old ones."
    )

    # Running
    max_findings: int = option(
        100_000, _number(1, 1_000_000, whole=True), "The most findings to list. Totals stay exact."
    )
    timeout: float | None = option(None, _number(0.001), "Stop the job after so many seconds.")
    max_bytes: int | None = option(
        None, _number(1, whole=True), "BigQuery: the most bytes that the whole job may be billed."
    )
    memory_limit: str | None = option(
        None, SIZE, "DuckDB: the most memory to take, such as 4GB. The rest spills to disk."
    )
    show_sql: bool = option(False, FLAG, "Print each statement to standard error.")

    @property
    def discovers_combinations(self) -> bool:
        return self.combinations is None and self.max_combinations > 0

    def updated(self, **options: Any) -> "Settings":
        """These settings with `options` checked and applied. None leaves an option as it is."""
        shapes = {each.name: each.metadata["shape"] for each in fields(self)}
        changes = {}
        for name, value in options.items():
            if name not in shapes:
                raise unknown("option", name, shapes)
            try:
                if value is not None:
                    changes[name] = shapes[name].read(value)
            except (TypeError, ValueError):
                wanted = shapes[name].wanted
                raise SqlobodError(f"{name} must be {wanted}, not {value!r}.") from None
        return replace(self, **changes)


OPTIONS = tuple(each.name for each in fields(Settings))
FIT_OPTIONS = tuple(name for name in OPTIONS if name not in CHECK_ONLY)
SCAN_OPTIONS = tuple(name for name in FIT_OPTIONS if name not in (*FIT_ONLY, "load_column"))
