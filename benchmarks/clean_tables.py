"""Generated tables with no errors in them, and much that a careless detector would flag."""

import numpy as np
import pandas as pd

ROWS = 50_000
SYLLABLES = [first + vowel for first in "bdfghklmnprstvz" for vowel in ("a", "e", "i", "o", "ur")]


def _words(random, count):
    parts = (random.choice(SYLLABLES, random.integers(2, 5)) for _ in range(count * 2))
    return np.array(list(dict.fromkeys("".join(each).title() for each in parts))[:count])


def _zipf(random, values, rows):
    weights = 1 / np.arange(1, len(values) + 1) ** 1.1
    return random.choice(values, rows, p=weights / weights.sum())


def _sometimes(random, values, share):
    return pd.Series(values).where(random.random(len(values)) < share)


def _days(random, rows):
    return pd.Timestamp("2021-01-01") + pd.to_timedelta(random.integers(1200, size=rows), "D")


def long_tails(random, rows=ROWS):
    """Categories with thousands of rare values, some of which decide another column."""
    towns = _words(random, 3000)
    regions = dict(zip(towns, _zipf(random, _words(random, 40), len(towns)), strict=True))
    town = pd.Series(_zipf(random, towns, rows))
    return {
        "town": town,
        "region": town.map(regions),
        "surname": _zipf(random, _words(random, 8000), rows),
        "article": _zipf(random, [f"A{n}" for n in random.permutation(5000)], rows),
        "branch": _zipf(random, random.permutation(900) + 1, rows),
        "language": _zipf(random, _words(random, 60), rows),
    }


def heavy_tails(random, rows=ROWS):
    """Numbers whose largest are far from the next largest."""
    size = random.lognormal(4, 1.5, rows)
    return {
        "amount": random.lognormal(4, 2, rows).round(2),
        "wealth": (1000 * (1 + random.pareto(1.1, rows))).round(),
        "claims": random.poisson(0.03, rows),
        "visits": random.negative_binomial(0.1, 0.02, rows),
        "followers": np.minimum(random.zipf(1.7, rows), 10**9),
        "change": random.standard_t(2, rows).round(4),
        "refund": np.where(random.random(rows) < 0.01, random.lognormal(5, 1, rows), 0).round(2),
        "balance": (random.lognormal(6, 1.5, rows) - random.lognormal(3, 1.5, rows)).round(2),
        "size": size.round(1),
        "cost": (size * random.lognormal(1, 0.4, rows)).round(2),
    }


def optional(random, rows=ROWS):
    """Columns that many rows rightly lack, at random or for a reason."""
    opened = _days(random, rows)
    state = random.choice(["open", "closed", "void"], rows, p=[0.2, 0.75, 0.05])
    closed = opened + pd.to_timedelta(random.geometric(0.05, rows) - 1, "D")
    return {
        "id": np.arange(rows) + 1,
        "state": state,
        "opened": opened,
        "closed": pd.Series(closed).where(state == "closed"),
        "note": _sometimes(random, _zipf(random, _words(random, 2000), rows), 0.3),
        "coupon": _sometimes(random, _zipf(random, _words(random, 12), rows), 0.02),
        "phone": _sometimes(
            random, [f"555-{n:04d}" for n in random.integers(9999, size=rows)], 0.8
        ),
        "income": _sometimes(random, random.lognormal(10, 0.7, rows).round(), 0.9),
        "channel": _sometimes(random, random.choice(["web", "shop", "post"], rows), 0.95),
    }


def small(random):
    """All of these, in so few rows that chance alone leaves gaps."""
    return long_tails(random, 400) | heavy_tails(random, 400) | optional(random, 400)


CLEAN = {make.__name__: make for make in (long_tails, heavy_tails, optional, small)}


def clean_table(name, seed=0):
    return pd.DataFrame(CLEAN[name](np.random.default_rng(seed)))
