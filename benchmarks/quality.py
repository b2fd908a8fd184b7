"""How right the default findings are.

python benchmarks/quality.py [--labelled DIR] [--audited DIR] [--shop SCRIPT] [SUITE|TABLE ...]

The suites `planted`, `aside`, `spoilt`, `clean` and `bank` make their own tables. Each --labelled
folder is one more, under the folder's name; `audited` and `shop` come with their options.
A table is picked by its name or as SUITE/NAME, and * stands for any text.
"""

import argparse
import runpy
from fnmatch import fnmatch
from functools import partial, reduce
from operator import add
from pathlib import Path

import clean_tables
import duckdb
import measures
import pandas as pd
import rivals
import tables
from measures import Part, Score

import sqlobod

LESS_IS_BETTER = {"others", "other rows", "flagged rows", "spurious"}
WIDTH = 15  # of a printed figure


def labelled(folder, rival=None):
    path = folder / "dirty.csv"
    suspects = rivals.run(rival, path) if rival else measures.scan(path)[0]
    return measures.against_clean(folder, suspects)


def made(folder, damage, origin, *how, rival=None):
    """A real table that the benchmark damages."""
    if not (folder / "dirty.csv").exists():
        folder.mkdir(parents=True, exist_ok=True)
        clean, dirty = damage(tables.real_table(origin), *how)
        clean.to_csv(folder / "clean.csv", index=False)
        dirty.to_csv(folder / "dirty.csv", index=False)
    return labelled(folder, rival)


def audited(errors):
    path = errors.with_name(errors.name.replace(".errors", ""))
    return measures.against_audit(measures.read_text(errors), *measures.scan(path))


def clean(path):
    if not path.exists():
        clean_tables.clean_table(path.stem).to_csv(path, index=False)
    return measures.against_nothing(len(pd.read_csv(path)), measures.scan(path)[0])


def shop(script, cache, table):
    file, listed = cache / "shop.duckdb", cache / "shop_mistakes.csv"
    if not listed.exists():
        with duckdb.connect(file) as connection:
            script["build"](connection)
            mistakes = tables.make_mistakes(connection, script["MISTAKES"], script["KEYS"])
        mistakes.to_csv(listed, index=False)
    mistakes = pd.read_csv(listed, dtype={"clean": str})
    with duckdb.connect(file, read_only=True) as connection:
        suspects, _ = measures.scan(table, connection, script["KEYS"][table])
    return measures.against_mistakes(mistakes[mistakes["table"] == table], suspects)


def bank(rows):
    connection = duckdb.connect()
    connection.execute(f"CREATE TABLE customers AS {tables.bank_sql(rows)}")
    changed = f"SELECT id FROM (FROM customers EXCEPT ({tables.bank_sql(rows, error_rate=0)}))"
    wrong = {row for (row,) in connection.execute(changed).fetchall()}
    result = sqlobod.scan("customers", connection, key="id")
    flagged = set(result.rows()["id"])
    spurious = sum(bool(tables.BANK_INDEPENDENT & set(c)) for c in result.combinations["columns"])
    row_f1 = measures.f1(len(flagged & wrong), len(flagged), len(wrong))
    return Score({"row F1": row_f1, "spurious": spurious})


def suites(options):
    """For each suite, its tables by name, each as a call that scores it."""
    cache, found = options.cache, {}
    for root in options.labelled:
        folders = [path.parent for path in sorted(root.glob("*/dirty.csv"))]
        found[root.name] = {folder.name: partial(labelled, folder) for folder in folders}
    if options.audited:
        lists = sorted(options.audited.glob("*.errors.csv"))
        found["audited"] = {path.name.split(".")[0]: partial(audited, path) for path in lists}
    if options.shop:
        script = runpy.run_path(options.shop)
        found["shop"] = {table: partial(shop, script, cache, table) for table in script["KEYS"]}
    found["clean"] = {name: partial(clean, cache / f"{name}.csv") for name in clean_tables.CLEAN}
    found["planted"] = {
        name: partial(made, cache / name, tables.plant, *plan)
        for name, plan in tables.PLANTED.items()
    }
    for suite, plans in {"spoilt": tables.SPOILT, "aside": tables.SET_ASIDE}.items():
        found[suite] = {
            (at := f"{name}_{rate * 100:g}"): partial(made, cache / at, tables.spoil, *plan, rate)
            for name, plan in plans.items()
            for rate in tables.SPOILT_RATES
        }
    found["bank"] = {f"bank_{millions}m": partial(bank, millions * 10**6) for millions in (1, 10)}
    return found


def show(name, values):
    print(f"{name:<20}" + "".join(f"{value!s:>{WIDTH}}" for value in values), flush=True)


def show_figures(name, figures):
    def text(measure, value):
        if not isinstance(value, float):
            return value
        return f"{value:.3%}" if measure == "others" else f"{value:.3f}"

    show(name, (text(*each) for each in figures.items()))


def show_summary(scores):
    """The mean and the worst of each figure. A `Part` is taken over all the tables together."""
    mean, worst = {}, {}
    for measure in scores[0].figures:
        values = [score.figures[measure] for score in scores]
        if isinstance(values[0], Part):
            mean[measure] = reduce(add, values)
            shares = [part.some / part.of for part in values if part.of]
            worst[measure] = min(shares, default="-")
        else:
            mean[measure] = sum(values) / len(values)
            worst[measure] = (max if measure in LESS_IS_BETTER else min)(values)
    show_figures("mean", mean)
    show_figures("worst", worst)


def show_details(score, examples):
    for title, cells in score.details.items():
        groups = cells.groupby(["column", "kind"], dropna=False)
        for (column, kind), group in sorted(groups, key=lambda each: -len(each[1])):
            print(f"    {title}: {len(group)} in {column}, {kind}")
            for cell in group.drop(columns=["column", "kind"]).head(examples).to_dict("records"):
                print("        " + ", ".join(f"{name} {value!r}" for name, value in cell.items()))


def run(title, jobs, examples):
    print(f"\n{title}")
    scores = []
    for name, job in jobs.items():
        try:
            score = job()
        except Exception as error:  # one failure must not cost the other tables' figures
            print(f"{name:<20}failed, and left out of the mean: {error!r}", flush=True)
            continue
        if not scores:
            show("", score.figures)
        scores.append(score)
        show_figures(name, score.figures)
        if examples is not None:
            show_details(score, examples)
    if len(scores) > 1:
        show_summary(scores)


def parse():
    parser = argparse.ArgumentParser(usage=__doc__)
    option = parser.add_argument
    option("picked", nargs="*", default=["*"], help="suites and tables; all by default")
    option("--skip", action="append", default=[], help="a suite or table to leave out")
    option("--labelled", type=Path, action="append", default=[], help="NAME/{dirty,clean}.csv")
    option("--audited", type=Path, help="a folder of NAME.csv and NAME.errors.csv")
    option("--shop", help="a script with build(connection), KEYS and MISTAKES")
    option("--cache", type=Path, default=Path("build/quality"), help="keeps the made tables")
    option("--rival", choices=rivals.RIVALS, action="append", default=[], help="run this one too")
    option("--details", type=int, metavar="N", help="misses and false alarms, with N examples")
    return parser.parse_args()


def matches(patterns, suite, table):
    names = (suite, table, f"{suite}/{table}")
    return any(fnmatch(name, pattern) for name in names for pattern in patterns)


def main():
    options = parse()
    options.cache.mkdir(parents=True, exist_ok=True)
    for suite, all_jobs in suites(options).items():
        jobs = {
            table: job
            for table, job in all_jobs.items()
            if matches(options.picked, suite, table) and not matches(options.skip, suite, table)
        }
        if jobs:
            run(suite, jobs, options.details)
        comparable = {table: job for table, job in jobs.items() if job.func in (labelled, made)}
        for rival in options.rival if comparable else []:
            with_rival = {table: partial(job, rival=rival) for table, job in comparable.items()}
            run(f"{suite}, by {rival}", with_rival, None)


if __name__ == "__main__":
    main()
