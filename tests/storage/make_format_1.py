"""Writes format_1/*.sql.gz: databases with models of format 1, and the labels that those gave.

It must run on sqlobod 0.1.0 (commit d775b69), with that commit's tests/ on the path. What it has
written must never change.
"""

import gzip
import sqlite3
import subprocess
import tempfile
from pathlib import Path

import pandas as pd
import postgres
import sqlalchemy as sa
from databases import SHIPPED, Scratch, shipments

import sqlobod
from sqlobod.database.dialect import dialect

LASTING, PASSING, PAST = "2099-01-01", "2098-01-01", "2020-01-01"
PAIRS = [*SHIPPED, ("depot", "weight"), ("service", "week")]
MODELS = {
    "adaptive": {"combinations": PAIRS, "bins": 12},
    "classic": {
        "method": "classic",
        "combinations": PAIRS,
        "bins": 4,
        "local_cluster_exceptions": SHIPPED,
        "per_combination": {("day", "week"): {"outlier_threshold": 0.05}},
    },
    "forest": {"method": "forest", "n_estimators": 8, "max_samples": 32, "contamination": 0.03},
}


def decision(verdict, columns, values, expires=None):
    cell = {"columns": columns, "values": values}
    return cell | {"verdict": verdict, "reason": "r", "expires": expires}


def decisions(findings):
    """Of every kind: on findings, on groups that are common or unseen, and on ranges."""
    found = list(findings[["columns", "values"]].itertuples(index=False))
    return [
        decision("accepted", *found[0]),
        decision("accepted", *found[1], LASTING),
        decision("accepted", *found[2], PASSING),
        decision("wrong", *found[3]),
        decision("wrong", ["depot", "land"], ["depot 5", "land 1"]),
        decision("wrong", ["depot", "land"], ["depot 6", "land 2"], PASSING),
        decision("accepted", ["depot", "land"], ["depot 1", "?"]),
        decision("accepted", ["depot", "land"], ["depot 2", None], PASSING),
        decision("wrong", ["depot", "weight"], ["depot 0", "(-inf, 15]"]),
        decision("wrong", ["service", "week"], ["[2, 9999]", "3"]),
        decision("wrong", ["land", "week"], ["land 0", "1"]),  # no combination has these
    ]


def fill(db):
    db.put("t", shipments(1500, seed=1, novelty=0.004))
    db.put("fresh", shipments(500, seed=2, novelty=0.03))
    labels = []
    for name, options in MODELS.items():
        options = options | {"key": "id"}
        if name != "forest":
            options["decisions"] = decisions(sqlobod.scan("t", db.url, **options).findings)
        sqlobod.fit("t", db.url, name, view=True, **options)
        db.run(  # time passes
            f"UPDATE {name}_model SET definition = REPLACE(definition, '{PASSING}', '{PAST}')",
            f"UPDATE {name}_cells SET expires = {_day(PAST)} WHERE expires = {_day(PASSING)}",
        )
        model = sqlobod.load(name, db.url)
        model.check("t", history=True)
        labels += [model.predict(t).assign(model=name, source=t) for t in ("t", "fresh")]
    db.put("labels", pd.concat(labels))


def _day(text):
    return (pd.Timestamp(text) - pd.Timestamp(0)).days


def duckdb_dump(db):
    for table, create in db.run("SELECT table_name, sql FROM duckdb_tables() ORDER BY 1"):
        yield create
        if rows := db.run(f"SELECT CAST(COLUMNS(*) AS VARCHAR) FROM {table}"):
            yield dialect("duckdb").render("statements/append", table=table, rows=rows) + ";"
    yield from (view for (view,) in db.run("SELECT sql FROM duckdb_views() WHERE NOT internal"))


def sqlite_dump(db):
    return sqlite3.connect(sa.make_url(db.url).database).iterdump()


def postgresql_dump(db):
    line = ["pg_dump", "--no-owner", "--no-privileges", db.url.replace("+psycopg", "")]
    lines = subprocess.check_output(line, encoding="utf-8").splitlines()
    return (each for each in lines if not each.startswith(("\\restrict", "\\unrestrict")))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder, postgres.server() as url:
        for engine, address, dump in (
            ("duckdb", f"{folder}/old.duckdb", duckdb_dump),
            ("sqlite", f"sqlite:///{folder}/old.sqlite", sqlite_dump),
            ("postgresql", str(url), postgresql_dump),
        ):
            fill(db := Scratch(engine, address))
            packed = gzip.compress("\n".join([*dump(db), ""]).encode(), mtime=0)
            (Path(__file__).parent / "format_1" / f"{engine}.sql.gz").write_bytes(packed)
