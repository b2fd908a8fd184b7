import json

import pandas as pd
import pytest
from commands import cli
from databases import A, B, table_of, with_ids

import sqlobod

PAIR = [("kind", "segment")]


def check(db, source, *flags):
    return cli("check", source, "--db", db.url, "--name", "m", *flags)


def fit(db, counts=B, **options):
    return sqlobod.fit(db.put("t", table_of(counts)), db.url, "m", combinations=PAIR, **options)


def test_exit_statuses(db):
    fit(db)
    db.put("new", table_of(B | {("corp", "mass"): 20}))
    statuses = {
        ("--where", "id <= 1000"): 0,
        (): 1,
        ("--fail-above", 20): 0,
        ("--fail-above", 19): 1,
        ("--fail-above", "2%"): 0,
        ("--fail-above", "1.9%"): 1,
        ("--fail-above", "many"): 2,
        ("--where", "nonsense = 1"): 2,
    }
    assert {flags: check(db, "new", *flags).returncode for flags in statuses} == statuses
    empty = check(db, "new", "--where", "1=0")
    assert (empty.returncode, "No rows were checked" in empty.stderr) == (3, True)
    assert cli("fit", "t", "--db", db.url, "--name", "m", "--where", "1=0").returncode == 2


@pytest.mark.parametrize(
    ("query", "cause"),
    [
        ("SELECT kind, segment AS segmnt FROM t", "Did you mean 'segmnt'"),
        ("SELECT kind, id AS segment FROM t", "when the model was fitted"),
    ],
)
def test_a_missing_or_retyped_column_is_an_error(db, query, cause):
    fit(db)
    done = check(db, query)
    assert (done.returncode, cause in done.stderr) == (2, True)


def test_a_file_is_checked_against_a_model_in_a_database(db, tmp_path):
    fit(db)
    table_of(B | {("corp", "mass"): 9}).to_csv(tmp_path / "load.csv", index=False)
    report = json.loads(check(db, tmp_path / "load.csv", "--format", "json").stdout)
    assert (report["rows_flagged"], report["passed"]) == (9, False)


@pytest.mark.parametrize(("wrong", "passed"), [(0, True), (14, True), (60, False)])
def test_the_default_limit_follows_the_usual_rate(wrong, passed):
    usual = table_of({cell: 10 * n for cell, n in B.items()} | {("corp", "mass"): 100})
    model = sqlobod.fit(with_ids(usual.sample(frac=1, random_state=0)), combinations=PAIR)
    result = model.check(table_of(B | {("corp", "mass"): wrong}))
    assert (result.rows_flagged, result.passed) == (wrong, passed)


@pytest.mark.parametrize("counts", [A, {(f"k{n // 4}", f"s{n}"): 50 for n in range(400)}])
def test_the_end_of_a_sorted_table_is_not_taken_for_drift(counts):
    report = sqlobod.fit(table_of(counts), combinations=PAIR).check(table_of(counts)).to_json()
    assert json.loads(report)["usual_rate"] < 0.0003


@pytest.mark.parametrize(("rows", "limit"), [(1000, 23), (100_000, 1990)])
def test_the_default_limit_is_for_chance_or_for_drift_and_not_for_both(rows, limit):
    usual = table_of({("retail", "mass"): 5900, ("corp", "large"): 4000, ("corp", "mass"): 100})
    model = sqlobod.fit(with_ids(usual.sample(frac=1, random_state=0)), combinations=PAIR)
    result = model.check(table_of({("retail", "mass"): rows}))
    assert result.limit == pytest.approx(limit, rel=0.1)


def test_history_tells_new_continuing_and_resolved_findings_apart(db):
    model = fit(db)
    nights = [[("corp", "mass"), ("corp", None)], None, [("corp", None), ("retail", "large")]]
    for cells in nights:
        db.put("load", table_of(B | dict.fromkeys(cells or (), 2)))
        result = model.check("load", history=True, where=None if cells else "1=0")
    assert dict(zip(result.findings["values"], result.findings["status"], strict=True)) == {
        ("corp", None): "continuing",
        ("retail", "large"): "new",
    }
    assert result.resolved["values"].tolist() == [("corp", "mass")]
    assert json.loads(result.to_json())["resolved"][0]["values"] == ["corp", "mass"]
    columns = "rows_flagged, findings_new, findings_continuing, findings_resolved"
    assert db.run(f"SELECT {columns} FROM m_history ORDER BY run") == [
        (4, 2, 0, 0),
        (0, 0, 0, 0),
        (4, 1, 1, 1),
    ]


def test_a_reader_who_may_only_select_can_check(postgresql):
    fit(postgresql, B | {("corp", "mass"): 1})
    read_only = f"{postgresql.url}?options=-c default_transaction_read_only%3Don"
    assert sqlobod.load("m", read_only).check("t").rows_flagged == 1


def test_where_reaches_every_query_of_a_fit_and_a_check(duck, capsys):
    duck.put("t", table_of(B).assign(day=pd.Timestamp("2024-01-01"), secret="x"))
    options = {"where": "id > 0 -- mine", "show_sql": True}
    model = sqlobod.fit("t", duck.url, "m", exclude="secret", **options)
    model.check("t", **options)
    statements = capsys.readouterr().err
    assert statements.count('FROM "t"') == statements.count("id > 0 -- mine") > 5
    assert 'secret"' not in statements.replace('\\"secret\\"', "").replace('"secret"]', "")
