"""How fast each call is on one engine, on small and large tables.

python benchmarks/by_engine.py ENGINE [TABLE ...]

It starts the engine as the conformance suite does, so run tests/conformance/run ENGINE once first.
"""

import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path

import baselines
import duckdb
import tables
from speed_bench import race
from speed_tables import ROOT

import sqlobod

sys.path += [str(ROOT / "tests"), str(ROOT / "tests/conformance")]

BANK_ROWS = 500_000  # loading more takes too long on Trino


def put_bank(engine):
    engine.put("customers", duckdb.sql(tables.bank_sql(BANK_ROWS)).df())


def put_real(name, engine):
    origin, columns, errors = tables.PLANTED[name]
    _, dirty = tables.plant(tables.real_table(origin), columns, errors)
    engine.put("customers", dirty.rename(columns=str.lower).assign(id=range(len(dirty))))


TABLES = {
    "firms": partial(put_real, "firms"),
    "counties": partial(put_real, "counties"),
    "bank": put_bank,
}


def calls(engine, table):
    db, given = engine.db, {"combinations": tables.BANK_COMBINATIONS}
    jobs = {
        "scan": lambda: sqlobod.scan("customers", db, key="id").rows(),
        "fit": lambda: sqlobod.fit("customers", db, table, key="id", view=True, rediscover=True),
        "check": lambda: sqlobod.load(table, db).check("customers").rows(),
        "view": lambda: engine.fetch(f"SELECT id FROM {table}_predictions WHERE label = -1"),
        "forest": lambda: sqlobod.scan("customers", db, key="id", method="forest").rows(),
    }
    # The command adds only its start. chDB's folder is one process's alone.
    if table == "firms" and isinstance(db, str) and engine.name != "clickhouse":
        line = [sys.executable, "-m", "sqlobod", "scan", "customers", "--db", db, "--key", "id"]
        jobs["command"] = lambda: subprocess.run(line, capture_output=True, check=True)
    if table == "bank":
        jobs["given"] = lambda: sqlobod.scan("customers", db, key="id", **given).rows()
        jobs["hand SQL"] = partial(
            baselines.hand_sql_with_select_alone, engine.fetch, *given.values()
        )
    return jobs


def main(name, *chosen):
    import servers
    from engines import Engine

    with tempfile.TemporaryDirectory() as folder, getattr(servers, name)(Path(folder)) as db:
        engine = Engine(name, db)
        for table in chosen or TABLES:
            TABLES[table](engine)
            engine.run(*filter(None, [engine.sql.analyze("customers")]))
            times = race(calls(engine, table), runs=1)
            print(
                f"{name}, {table}:",
                "; ".join(f"{job} {t:.1f} s" for job, t in times.items()),
                flush=True,
            )
            sqlobod.drop(table, db)
            engine.run("DROP TABLE customers")


if __name__ == "__main__":
    main(*sys.argv[1:])
