"""What an analyst would write instead."""

from functools import partial
from itertools import combinations

import numpy as np
import pandas as pd
from scipy.stats.contingency import association
from tables import BANK_COMBINATIONS


def hand_sql(run, given=BANK_COMBINATIONS, rare=100):
    """For each combination, one GROUP BY and one LEFT JOIN for the rows of its rare cells.

    Hand SQL joins on the common cells and keeps the rows with no match, as prediction does. The
    tuned form joins on the rare cells, which lets the engine make it an inner join.
    """

    def job(tuned):
        for columns in map(", ".join, given):
            counts = f"SELECT {columns}, COUNT(*) AS n FROM customers GROUP BY {columns}"
            run(f"CREATE TEMPORARY TABLE cells AS {counts}")
            cells = "cells" if tuned else f"(SELECT * FROM cells WHERE n >= {rare}) AS common"
            kept = f"n < {rare}" if tuned else "n IS NULL"
            run(f"SELECT id FROM customers LEFT JOIN {cells} USING ({columns}) WHERE {kept}")
            run("DROP TABLE cells")

    return {"hand SQL": partial(job, False), "tuned hand SQL": partial(job, True)}


def hand_sql_with_select_alone(run, given, rare=100):
    """The same with each GROUP BY as a subquery, which every engine takes."""
    for columns in map(", ".join, given):
        counts = f"SELECT {columns}, COUNT(*) AS n FROM customers GROUP BY {columns}"
        common = f"({counts} HAVING COUNT(*) >= {rare}) AS common"
        joined = f"customers LEFT JOIN {common} USING ({columns})"
        run(f"SELECT id FROM {joined} WHERE COALESCE(n, 0) = 0")


def pandas(connection):
    """The published method's pipeline, for pairs."""
    frame = connection.sql("FROM customers").df().set_index("id")
    for name in frame.select_dtypes("number"):
        if frame[name].nunique() >= 100:
            frame[name] = pd.qcut(frame[name], 100, duplicates="drop")
    flagged = np.zeros(len(frame), bool)
    for a, b in combinations(frame, 2):
        if association(pd.crosstab(frame[a], frame[b])) >= 0.5:
            counts = frame[[a, b]].value_counts()
            rare = [f"{x}-{y}" for x, y in counts[counts < 100].index]
            flagged |= (frame[a].astype(str) + "-" + frame[b].astype(str)).isin(rare).to_numpy()
    return frame.index[flagged]
