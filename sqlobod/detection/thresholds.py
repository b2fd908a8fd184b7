"""Fitting a rule's thresholds to its own counts.

Both fits ask the same question. Real variety comes in all sizes, so what is plainly real (big
second values, numbers just outside the bulk) says how much of the rare and the far is real too.
The threshold goes where what was found is several times that.
"""

from collections.abc import Sequence

import numpy as np

EXCESS = 5.0  # found rows must be this many times the real ones that are expected among them
SHARES_TO_TRY = 40
STRICT = 0.005  # the most rows that a strict rule has outside the usual value of their context
LEEWAY = 0.001
BANDS = 2  # for each doubling of a distance
FIRST_BAND = 0
MOST_OUT_OF_RANGE = 0.01  # of a rule's rows; more than that is a second pattern
MOST_ODDS = 12.0  # a far number may yet be true, so it ranks below a broken mapping


class Dissent:
    """A rule's histogram: how many contexts of each size have a second value of n rows."""

    def __init__(self, histogram: Sequence[Sequence[int]]) -> None:
        total, n, is_minority, cells = np.array(histogram, float).reshape(-1, 4).T
        is_context = n == 0
        self.sizes, self.contexts = total[is_context], cells[is_context]
        self.n, self.cells = n[~is_context], cells[~is_context]
        self.share = self.n / total[~is_context]
        self.is_minority = is_minority[~is_context] == 1
        self.rows = float(self.sizes @ self.contexts)

    def fit_share(self) -> float:
        """The share of its context below which a minority is an error rather than a variety."""
        shares = np.unique(self.share[self.is_minority])
        if not len(shares):
            return 0.0
        tried = shares[np.unique(np.linspace(0, len(shares) - 1, SHARES_TO_TRY).astype(int))]
        found, real = self._found_and_real(tried[:, None])
        gains = found - EXCESS * real
        # A rule that nearly all rows obey may flag a few real exceptions, so as to miss no error.
        leeway = LEEWAY * self.rows if self.n @ self.cells <= STRICT * self.rows else 0
        best = max(np.flatnonzero(gains >= max(gains.max(), 0) - leeway), default=0)
        share, margin = tried[best], (found[best] + leeway) / (EXCESS * real[best])
        # The margin sets how sure the rule is, but must not carry it past the next share.
        ceiling = np.sqrt(share * shares[shares > share][0]) if share < shares[-1] else 1.0
        return round(float(min(share * margin, ceiling)), 12)

    def _found_and_real(self, shares: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """For a column of shares: the rows in minorities up to each, and how many may be real."""
        below = self.is_minority & (self.share <= shares)
        largest = np.floor(shares * self.sizes + 1e-9)
        # Real second values of k rows are taken to be 1/k as common as those of one row. Their rate
        # comes from all that lie above the share or, if that is higher, from those just above it.
        rate = (~below @ self.cells + 0.1) / (self._room(largest, self.sizes / 2) + 1)
        nearby = ~below & (self.share <= 4 * shares)
        room = self._room(largest, np.minimum(4 * shares, 0.5) * self.sizes)
        rate = np.maximum(rate, nearby @ self.cells / (room + 1))
        # So each size k holds the same number of real rows. Only the sizes that occur can cost any.
        found, real = np.zeros((2, len(shares)))
        octaves = np.log2(self.n).astype(int)
        for octave in range(octaves[self.is_minority].max() + 1):
            rows = below @ (self.n * self.cells * (octaves == octave))
            sizes = np.clip(largest - 2**octave + 1, 0, 2**octave) @ self.contexts
            found, real = found + rows, real + np.minimum(rate * sizes, rows)
        return found, real

    def _room(self, above: np.ndarray, up_to: np.ndarray) -> np.ndarray:
        """The sum of 1/k over the sizes k that a second value could have in this span."""
        sums = np.log(np.maximum((np.floor(up_to) + 0.5) / (above + 0.5), 1))
        return np.asarray(sums @ self.contexts)

    def new_share(self, max_share: float) -> float:
        """A cell that was never seen is an outlier, unless the rule keeps gaining cells."""
        gained = self.cells[(self.n == 1) & ~(self.is_minority & (self.share < max_share))].sum()
        return max_share if gained >= max(3, self.rows / 10_000) else max(max_share, 0.5)

    def gains_contexts(self) -> bool:
        """Contexts of one row are a sign that more are to come."""
        lone = self.contexts[self.sizes == 1].sum()
        return bool(lone >= max(2, self.contexts.sum() / 200))


def fit_distance(histogram: Sequence[Sequence[float | None]]) -> tuple[float, float]:
    """The distance past which a number is an error, and the highest odds that one can get."""
    is_inside, band, n = np.array(histogram, float).T

    def rows(inside: bool, start: int, stop: float = np.inf) -> float:
        return float(n[(is_inside == inside) & (band >= start) & (band < stop)].sum())

    cut = FIRST_BAND
    while found := rows(False, cut):
        # Real numbers thin out with distance, so carry on their last two doublings.
        last, before = rows(False, cut - BANDS, cut), rows(False, cut - 2 * BANDS, cut - BANDS)
        decay = min((last + 0.5) / (before + 1), 0.8)
        real = last * decay / (1 - decay)
        # Where some contexts have a second cluster far off, others have the start of one.
        real += rows(True, FIRST_BAND - 1) / 10
        if EXCESS * real <= found <= MOST_OUT_OF_RANGE * n.sum():
            break
        cut += 1
    return 2 ** (cut / BANDS), MOST_ODDS
