"""How much of each column of text every spelling can read, counted on a sample."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from sqlobod.database import Workspace
from sqlobod.sources.spellings import PLACEHOLDER, SPELLINGS, Spelling
from sqlobod.sources.units import WITH_UNIT, Unit

SAMPLE_ROWS = 10_000
FEWEST_VALUES = 100  # a column with fewer in the sample is counted in full
SERIAL_DATES = (25_569, 54_789)  # 1970 and 2050, as a spreadsheet counts days


@dataclass(frozen=True)
class Survey:
    """Counts of the values in one column. Empty fields and placeholders are not values."""

    values: int = 0
    distinct: int = 0
    commonest_word: int = 0  # rows of the commonest value that has no digit
    zero_led: int = 0
    long_integers: int = 0
    with_point: int = 0  # numbers such as 1.234
    point_fractions: int = 0
    comma_fractions: int = 0
    plain_floats: int = 0  # typed just as DuckDB prints a double
    with_time: int = 0
    two_way: int = 0  # values that rival spellings both read, and differently
    late_days: int = 0  # dates with the year first, and a day that could not be a month
    serials: int = 0  # numbers between the SERIAL_DATES
    with_unit: Sequence[tuple[int, str]] = ()  # rows and unit, the commonest first
    parsed_counts: Sequence[int] = (0,) * len(SPELLINGS)
    empty: int = 0
    placeholder: str | None = None  # the commonest, apart from a spreadsheet's errors
    placeholder_rows: int = 0

    def parsed(self, spelling: Spelling) -> int:
        return self.parsed_counts[SPELLINGS.index(spelling)]


def survey(
    workspace: Workspace,
    table: str,
    first_row: int,
    rows: int,
    units: Mapping[int, Unit | None],
    marks: Sequence[str],
) -> dict[int, Survey]:
    """A survey for each place in `units`, of its texts without that unit."""
    surveys = dict.fromkeys(units, Survey())
    for step in sorted({max(1, rows // SAMPLE_ROWS), 1}, reverse=True):
        if sparse := [place for place in units if surveys[place].values < FEWEST_VALUES]:
            counted = workspace.fetch(
                "sources/survey",
                table=table,
                first_row=first_row,
                places=sparse,
                units=units,
                with_unit=WITH_UNIT,
                serials=SERIAL_DATES,
                step=step,
                marks=marks,
                spellings={spelling.name: spelling for spelling in SPELLINGS},
                placeholder=PLACEHOLDER,
            )
            surveys |= {place: Survey(*counts) for place, *counts in counted}
    return surveys
