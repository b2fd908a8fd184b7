"""Tables and checks that the tests of numbers and dates share."""

import numpy as np
import pandas as pd

import sqlobod
from sqlobod.rules import KINDS


def table(rows, seed=0, **makers):
    """A frame with an `id` from 0. Each maker takes a random generator and the number of rows."""
    random = np.random.default_rng(seed)
    return pd.DataFrame({"id": range(rows)} | {name: m(random, rows) for name, m in makers.items()})


def days(start, offsets):
    return (pd.Timestamp(start) + pd.to_timedelta(np.asarray(offsets), "D")).date


def prices(random, rows):
    return random.lognormal(3, 0.8, rows).round(2)


def cells(result):
    """For each suspect cell, by row and column: its finding's kind, and what is expected."""
    kinds = dict(zip(result.findings["id"], result.findings["kind"], strict=True))
    return {
        (line.id, line.column): (
            kinds[line.finding_id],
            None if pd.isna(line.expected) else line.expected,
        )
        for line in result.rows().itertuples()
    }


def scanned(frame, db=None, **options):
    if db is None:
        return sqlobod.scan(frame, key="id", **options)
    return sqlobod.scan(db.put("things", frame), db.url, key="id", **options)


def sentences(result, kind):
    return list(result.rules.loc[result.rules["kind"] == kind, "sentence"])


def only(kind):
    """The option that leaves this kind of rule alone."""
    return {"without": sorted({each.kind for each in KINDS} - {kind})}
