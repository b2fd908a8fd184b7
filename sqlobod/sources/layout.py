"""Where the table starts, in rows that may have a title and notes above it."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import accumulate, zip_longest
from pathlib import Path

from sqlobod.errors import SqlobodError

HEAD_ROWS = 200  # the rows that the layout is judged on
ROWS_OF_PROOF = 3  # of data, before anything unusual is concluded about the header
_NUMBER = re.compile(r"[-+($€£¥ ]*\d[\d.,:/ -]*[)%$€£¥]?")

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
        return last, _joined(head[first], head[last])
    if 2 * _values_in(head[header:]) > filled(head[header]):
        notices.append(
            f"{path}: the row that starts with {_start(head[header])!r} was taken as the header, "
            "but looks like data. If it is, add a row of column names above it."
        )
    return header, list(head[header])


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
    return any(
        _is_full_of_values([row[place] if place < len(row) else "" for row in data])
        for place, (_, name) in enumerate(pairs)
        if name
    )


def _is_full_of_values(cells: Sequence[str]) -> bool:
    """Whether a column has only numbers and text that comes again, but for one cell in ten."""
    counts = Counter(cell.strip() for cell in cells if cell.strip())
    values = sum(n for cell, n in counts.items() if n > 1 or _NUMBER.fullmatch(cell))
    return values > 0.9 * len(cells)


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
