"""Data for the page's scripts, in little enough space to be mailed."""

import base64
import gzip
import json
from collections.abc import Iterable
from functools import cache
from typing import TypeVar

T = TypeVar("T")

# In bytes. With 1.9 MB for the plotting library, the page stays under 5 MB.
FINDINGS_BUDGET = 1_500_000
CHARTS_BUDGET = 600_000
CELLS_BUDGET = 500_000
TABLE_BUDGET = 50_000  # as JSON, which its HTML can outgrow


def as_json(data: object) -> str:
    """JSON in which no value can end the script element that holds it."""
    text = json.dumps(data, ensure_ascii=False, allow_nan=False, separators=(",", ":"))
    return text.replace("<", "\\u003c")


def packed(text: str) -> str:
    """What `unpack` in dom.js undoes."""
    return base64.b64encode(gzip.compress(text.encode(), compresslevel=6, mtime=0)).decode()


def within(budget: int, items: Iterable[T]) -> list[T]:
    """The first items that fit in so many bytes of JSON. A giant does not crowd out the rest."""
    kept = []
    for item in items:
        size = len(as_json(item).encode()) + 1
        if size <= budget:
            kept.append(item)
            budget -= size
    return kept


@cache
def plotting_library() -> str:
    """Plotly's own script, which is too big to mail as it is."""
    from plotly.offline import get_plotlyjs

    return packed(get_plotlyjs())
