"""How fast sqlobod is, side by side with what an analyst would do instead.

Each time is the best of its repeats, and serves every part that needs it. Means are geometric.
"""

import argparse
import subprocess
import sys
import tempfile
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from statistics import geometric_mean
from uuid import uuid4

import baselines
import duckdb
import tables
from speed_bench import IN_POSTGRESQL, Bench, race
from speed_tables import ROOT, TABLES

import sqlobod

ORDINARY = ("bank", "visits", "orders", "flights")
WIDE = {"rising_400": "rising_40", "one_hot_740": "one_hot_74"}
COMMAND = (sys.executable, "-m", "sqlobod")
# A child's peak starts at its parent's, so a small process must stand between.
PEAK = """
import resource, subprocess, sys
subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL, check=True)
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
"""
PEAK_UNIT = 1 if sys.platform == "darwin" else 1024


def scan(table, db, **options):
    return lambda: sqlobod.scan(table.name, db, key=table.key, **options).rows()


def given_scan(table, db):
    return scan(table, db, combinations=table.combinations)


def fit(table, db, **options):
    """Each run is a first fit, under a name of its own. The job's `models` has them."""

    def job():
        name = f"speed_{uuid4().hex[:8]}"
        job.models.append(sqlobod.fit(table.name, db, name, key=table.key, **options))

    job.models = []
    return job


def hand_sql(table, db):
    return partial(baselines.hand_sql, db, table.name, table.key or "rowid", table.combinations)


def say(work, text):
    print(f"{work}: {text}", flush=True)


def say_speed(work, ours, rival, theirs):
    say(work, f"sqlobod {ours:.2f} s, {rival} {theirs:.2f} s: {theirs / ours:.2f} x as fast")
    return theirs / ours


def say_cost(work, ours, base, theirs):
    say(work, f"{ours:.2f} s, {base} {theirs:.2f} s: {ours / theirs:.2f} x the time")
    return ours / theirs


def prepare(bench):
    """Make the tables, and time nothing."""
    for name in TABLES:
        say(name, bench.file(name))
    say("visits, ten times", bench.file("visits", 10))
    for name in IN_POSTGRESQL if bench.url else ():
        say(f"{name} in PostgreSQL", bench.in_postgresql(name).name)


def given(bench):
    """A scan that is given the combinations, against hand SQL."""
    speeds = []
    for name in ORDINARY:
        with bench.opened(name) as db:
            table = TABLES[name]
            ours, hand = bench.times(name, given=given_scan(table, db), hand=hand_sql(table, db))
        speeds.append(say_speed(f"given, {name}", ours, "hand SQL", hand))
    say("given, mean of bank, visits and orders", f"{geometric_mean(speeds[:3]):.2f} x as fast")


def default(bench):
    """The default job, against SUMMARIZE plus hand SQL."""
    speeds = []
    for name in ORDINARY:
        with bench.opened(name) as db:
            table = TABLES[name]
            summary = partial(baselines.summarize, db, table.name)
            ours, *theirs = bench.times(
                name, scan=scan(table, db), summary=summary, hand=hand_sql(table, db)
            )
        speeds.append(say_speed(f"default, {name}", ours, "SUMMARIZE and hand SQL", sum(theirs)))
    say("default, mean", f"{geometric_mean(speeds):.2f} x as fast, and {min(speeds):.2f} at worst")


def memory(bench):
    """The command's peak memory on visits, and on ten times the rows under a limit."""

    def measure(path, *options):
        peaks = []
        line = [sys.executable, "-c", PEAK, *COMMAND, "scan", "visits", "--db", path, "--key", "id"]
        job = {"scan": lambda: peaks.append(int(subprocess.check_output([*line, *options])))}
        return race(job, bench.repeats)["scan"], f"peak {max(peaks) * PEAK_UNIT / 1e9:.2f} GB"

    short, peak = measure(bench.file("visits"))
    say("memory, visits", f"{peak}, {short:.2f} s")
    long, peak = measure(bench.file("visits", 10), "--memory-limit", "4GB")
    say_cost(f"memory, ten times the rows under 4GB, {peak}", long, "visits", short)


def postgresql(bench):
    """In PostgreSQL: given combinations against hand SQL, and the flights against DuckDB."""
    db = bench.postgresql
    for name in ("bank", "visits"):
        table = bench.in_postgresql(name)
        ours, hand = bench.times(table.name, given=given_scan(table, db), hand=hand_sql(table, db))
        say_speed(f"PostgreSQL, given, {name}", ours, "hand SQL", hand)
    with bench.opened("flights") as duck:
        (in_duckdb,) = bench.times("flights", scan=scan(TABLES["flights"], duck))
    table = bench.in_postgresql("flights")
    (scanned,) = bench.times(table.name, scan=scan(table, db))
    say_cost("PostgreSQL, default, flights", scanned, "DuckDB", in_duckdb)
    (fitted,) = bench.times(table.name, fit=(job := fit(table, db)))
    say_cost("PostgreSQL, fit, flights", fitted, "scan", scanned)
    for model in job.models:
        sqlobod.drop(model.name, db)


def wide(bench):
    """Wide tables, against a tenth of their columns."""
    for pair in WIDE.items():
        times = []
        for name in pair:
            with bench.opened(name) as db:
                times += bench.times(name, scan=scan(TABLES[name], db))
        say_cost(f"wide, {pair[0]}", times[0], pair[1], times[1])


def check(bench):
    """A check of 1,000 visits, against the fit, and against a model of a tenth of the visits."""
    table = TABLES["visits"]
    with bench.opened("visits", writes=True) as db:
        db.execute("CREATE TABLE arrivals AS FROM visits LIMIT 1000")
        db.execute("CREATE TABLE tenth AS FROM visits LIMIT 10%")
        whole, tenth = fit(table, db), fit(table._replace(name="tenth"), db)
        bench.measured.setdefault("visits", {}).update(race({"fit": whole}, bench.repeats))
        tenth()

        def against(job):
            return lambda: sqlobod.load(job.models[0].name, db).check("arrivals").rows()

        fitted, large, small = bench.times(
            "visits", fit=whole, check=against(whole), check_tenth=against(tenth)
        )
    say_cost("check, 1,000 visits", large, "fit", fitted)
    say_cost("check, 1,000 visits", large, "with a model of a tenth of the rows", small)


def fits(bench):
    """A fit against a scan, in DuckDB."""
    costs = []
    for name in ORDINARY:
        with bench.opened(name, writes=True) as db:
            times = bench.times(name, fit=fit(TABLES[name], db), scan=scan(TABLES[name], db))
        costs.append(say_cost(f"fit, {name}", times[0], "scan", times[1]))
    say("fit, mean", f"{geometric_mean(costs):.2f} x the time, and {max(costs):.2f} at worst")


def small(bench):
    """Each call on a CSV of 1,000 rows, through Python and through the command."""

    def run(*line, statuses=(0,)):
        done = subprocess.run(line, capture_output=True, text=True)
        if done.returncode not in statuses:
            sys.exit(done.stderr)

    def calls(path):
        db, out, page = (bench.scratch / f"{path.stem}_out.{e}" for e in ("duckdb", "csv", "html"))
        model = ("--db", db, "--name", "m")
        in_python = {
            "scan": lambda: sqlobod.scan(path).rows(),
            "fit": lambda: sqlobod.fit(path, db, "m", rediscover=True),
            "check": lambda: sqlobod.load("m", db).check(path).rows(),
            "fix": lambda: sqlobod.fix(path, out=out),
            "report": lambda: sqlobod.scan(path).to_html(page),
        }
        as_command = {
            "scan": partial(run, *COMMAND, "scan", path),
            "fit": partial(run, *COMMAND, "fit", path, *model, "--rediscover"),
            "check": partial(run, *COMMAND, "check", path, *model, statuses=(0, 1)),
            "fix": partial(run, *COMMAND, "fix", path, "--out", out),
            "report": partial(run, *COMMAND, "scan", path, "--html", page),
            "importing duckdb and pandas": partial(
                run, sys.executable, "-c", "import duckdb, pandas"
            ),
        }
        race(in_python, 1)  # a program pays for each call's imports only once
        return {"Python": in_python, "command": as_command}

    duckdb.sql(tables.bank_sql(1000, 1e-3)).write_csv(str(bench.scratch / "bank.csv"))
    for path in (ROOT / "examples/orders.csv", bench.scratch / "bank.csv"):
        for way, jobs in calls(path).items():
            times = race(jobs, bench.repeats).items()
            say(f"small, {path.name}, {way}", ", ".join(f"{job} {t:.2f} s" for job, t in times))


def pandas(bench):
    """The default job on the bank, against pandas, which takes minutes and 20 GB."""
    with bench.opened("bank") as db:
        (ours,) = bench.times("bank", scan=scan(TABLES["bank"], db))
        (theirs,) = race({"pandas": partial(baselines.pandas, db)}, 1).values()
    say_speed("default, bank", ours, "pandas", theirs)


USUAL = {"given": given, "default": default, "check": check, "fit": fits, "small": small}
USUAL |= {"wide": wide, "postgresql": postgresql, "memory": memory}
PARTS = USUAL | {"prepare": prepare, "pandas": pandas}


def main():
    parser = argparse.ArgumentParser(
        description=__doc__,
        epilog="\n".join(f"{name:12}{part.__doc__}" for name, part in PARTS.items()),
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    add = parser.add_argument
    add("parts", nargs="*", metavar="PART", help="by default, all but prepare and pandas")
    add("--data", type=Path, metavar="DIR", help="keeps the tables, such as visits.duckdb")
    add("--repeats", type=int, default=3, metavar="N")
    add("--scale", type=float, default=1, metavar="X", help="multiplies each table's rows")
    add("--postgresql", metavar="URL", help="keeps its tables; by default a server is started")
    asked = parser.parse_intermixed_args()
    for name in set(asked.parts) - set(PARTS):
        parser.error(f"There is no part {name!r}. Choose from {', '.join(PARTS)}.")
    with ExitStack() as stack:
        scratch = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        data = asked.data or scratch
        data.mkdir(parents=True, exist_ok=True)
        bench = Bench(data, scratch, asked.scale, asked.repeats, asked.postgresql, stack)
        sqlobod.scan(ROOT / "examples/orders.csv").rows()  # no part pays for the imports
        for name in asked.parts or USUAL:
            PARTS[name](bench)


if __name__ == "__main__":
    main()
