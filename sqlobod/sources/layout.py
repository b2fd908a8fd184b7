"""Where the table starts and ends, in rows that may have a title above and totals below."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate, zip_longest
from pathlib import Path

from sqlobod.errors import SqlobodError

HEAD_ROWS = 200  # the rows that the layout is judged on
ROWS_OF_PROOF = 3  # of data, before anything unusual is concluded about the header
NEARLY_ALL = 0.9  # of a column's first cells tell what it holds; the rest may be wrong
_NUMBER = re.compile(r"[-+($€£¥ ]*\d[\d.,:/ -]*[)%$€£¥]?")
TOTAL = re.compile(r"\b(grand total|totals?|sum|summe|gesamt|totale|totaal|toplam)\b:?", re.I)

Row = Sequence[str]


def filled(row: Row) -> int:
    return sum(bool(cell.strip()) for cell in row)


def extent(row: Row) -> int:
    """The width of a row without the empty cells at its end."""
    return next((width for width in range(len(row), 0, -1) if row[width - 1].strip()), 0)


def find_header(path: Path, head: Sequence[Row], notices: list[str]) -> tuple[int, list[str]]:
    """The place of the header's last row, and its names. It is as wide as the table."""
    places = [place for place, row in enumerate(head) if filled(row)]
    if not places:
        raise SqlobodError(f"{path} is empty. It needs a header and at least one row.")
    extents = Counter(extent(row) for row in head if filled(row) > 1)
    width = extents.most_common(1)[0][0] if extents else 1
    header = next(
        place
        for place in places
        if extent(head[place]) >= width and (filled(head[place]) > 1 or width <= 2)
    )
    if header and _is_short_header(head[header - 1], head[header:], width):
        header -= 1

    first = last = header
    if _has_second_row(head[header:]):
        last += 1
    elif header and _has_groups(head[header - 1], head[header][:width]):
        first -= 1

    if above := places.index(first):
        notices.append(
            f"{path}: the header is the row that starts with {_start(head[first])!r}. "
            f"Rows above it were left out: {above}."
        )
    if first < last:
        notices.append(
            f"{path}: the row that starts with {_start(head[first])!r} and the next one "
            "were read as a header of two rows."
        )
    elif 2 * _values_in(head[header:]) > filled(head[header]):
        notices.append(
            f"{path}: the row that starts with {_start(head[header])!r} was taken as the header, "
            "but looks like data. If it is, add a row of column names above it."
        )
    names = _joined(head[first], head[last]) if first < last else list(head[header])
    if _starts_with_units(head[last + 1 :]):
        last += 1
        notices.append(f"{path}: the row of units below the header was left out.")
    return last, names


def without_totals(path: Path, rows: Iterable[Row], notices: list[str]) -> Iterator[Row]:
    """The rows but for a last one of totals. Where other rows are called Total too, it is data."""
    held: Row | None = None
    labelled = 0
    for row in rows:
        label = next(filter(None, map(str.strip, row)), None)
        if label is None:
            continue
        if held:
            yield held
        held = row
        labelled += bool(is_total := TOTAL.fullmatch(label))
    if held and is_total and labelled == 1 and 0 < _numbers_in(held) == filled(held) - 1:
        notices.append(f"{path}: the last row, {_start(held)!r}, holds totals and was left out.")
    elif held:
        yield held


def _starts_with_units(rows: Sequence[Row]) -> bool:
    """Whether the first row has words above columns of numbers, and nothing anywhere else."""
    data = [row for row in rows[1:] if filled(row)]
    if len(data) < ROWS_OF_PROOF or len(set(rows[0])) < 2 or _values_in(rows):
        return False
    below = [_column(data, place) for place, cell in enumerate(rows[0]) if cell.strip()]
    return bool(below) and all(_numbers_in(cells) > NEARLY_ALL * filled(cells) for cells in below)


def _column(rows: Sequence[Row], place: int) -> list[str]:
    return [row[place] if place < len(row) else "" for row in rows]


def _numbers_in(cells: Iterable[str]) -> int:
    return sum(bool(_NUMBER.fullmatch(cell.strip())) for cell in cells)


def _has_second_row(rows: Sequence[Row]) -> bool:
    """Whether the first row names groups of columns, and the second the columns themselves."""
    if len(rows) < 2:
        return False
    pairs = [(a.strip(), b.strip()) for a, b in zip_longest(rows[0], rows[1], fillvalue="")]
    groups = Counter(group for group, _ in pairs)
    told_apart = any(name and (not group or groups[group] > 1) for group, name in pairs)
    merged_down = [group == name for group, name in pairs if group]
    if all(merged_down) or (told_apart and any(merged_down)):
        return True
    data = [row for row in rows[2:] if filled(row)]
    if not told_apart or len(data) < ROWS_OF_PROOF or _values_in(rows[1:]):
        return False
    # A row of data with gaps can look like names too, but not in a column that is full of values.
    named = [place for place, (_, name) in enumerate(pairs) if name]
    return any(_is_full_of_values(_column(data, place)) for place in named)


def _is_full_of_values(cells: Sequence[str]) -> bool:
    """Whether a column is made of numbers, and of text that comes again."""
    counts = Counter(cell.strip() for cell in cells if cell.strip())
    values = sum(n for cell, n in counts.items() if n > 1 or _NUMBER.fullmatch(cell))
    return values > NEARLY_ALL * len(cells)


def _has_groups(above: Row, header: Row) -> bool:
    """Whether the row above a header has what its names lack. Else it is as good as a title."""
    names = [name.strip() for name in header]
    repeats = len(set(filter(None, names))) < filled(names)
    fills_gap = any(group.strip() and not name for group, name in zip(above, names, strict=False))
    return filled(above) > 1 and (repeats or (fills_gap and not _values_in([above])))


def _joined(upper: Row, lower: Row) -> list[str]:
    """Each column's own name, after that of its group where it would not be unique alone."""
    pairs = [(a.strip(), b.strip()) for a, b in zip_longest(upper, lower, fillvalue="")]
    groups = list(accumulate((group for group, _ in pairs), _own_or_left))
    repeated = {name for name, count in Counter(name for _, name in pairs).items() if count > 1}
    return [
        f"{group} {name}" if name and name in repeated else name or above
        for group, (above, name) in zip(groups, pairs, strict=True)
    ]


def _own_or_left(left: str, own: str) -> str:
    return own or left


def _is_short_header(row: Row, below: Sequence[Row], width: int) -> bool:
    """Whether a row just above the table is its header, with the last columns left unnamed."""
    names = filled(row)
    if names == extent(row) and names > max(2, width / 2):
        return True
    return names >= min(2, width - 1) > 0 and _values_in(below) > 0


def _values_in(rows: Sequence[Row]) -> int:
    """How many cells of the first row look like values: numbers, or text that comes again."""
    first, *rest = rows
    return sum(
        bool(_NUMBER.fullmatch(cell.strip())) or any(cell in row[place : place + 1] for row in rest)
        for place, cell in enumerate(first)
        if cell.strip()
    )


def _start(row: Row) -> str:
    return next(cell.strip()[:40] for cell in row if cell.strip())
