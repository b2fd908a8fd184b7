"""What an analyst would write instead."""

from itertools import combinations

import duckdb
import numpy as np
import pandas as pd
from scipy.stats.contingency import association


def hand_sql(db, table, key, given):
    """For each combination, one GROUP BY that keeps the groups under 1% of their context, and one
    join on those. `db` is a connection of DuckDB or, to PostgreSQL, of SQLAlchemy.
    """
    is_duckdb = isinstance(db, duckdb.DuckDBPyConnection)
    run = db.execute if is_duckdb else db.exec_driver_sql
    for combination in given:
        columns, context = ", ".join(combination), ", ".join(combination[:-1])
        share = f"COUNT(*) / SUM(COUNT(*)) OVER (PARTITION BY {context})"
        groups = f"SELECT {columns}, {share} AS share FROM {table} GROUP BY {columns}"
        rare = f"SELECT {columns} FROM ({groups}) AS counted WHERE share < 0.01"
        run(f"CREATE TEMPORARY TABLE rare AS {rare}")
        if not is_duckdb:  # or PostgreSQL would plan the join blind
            run("ANALYZE rare")
        run(f"SELECT source.{key} FROM {table} AS source JOIN rare USING ({columns})").fetchall()
        run("DROP TABLE rare")
    if not is_duckdb:
        db.commit()


def summarize(db, table):
    db.execute(f"SUMMARIZE {table}").fetchall()


def hand_sql_with_select_alone(run, given, rare=100):
    """For the bank, a join on the common groups, in a form that every engine takes."""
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
