"""How often a source is read, and what comes back from it."""

import re

import duckdb
import pytest
from databases import B, table_of

import sqlobod
from sqlobod.database.dialect import dialect

WRONG = B | {("corp", "mass"): 1}


def test_the_result_counts_the_passes_over_a_table(db, capsys):
    result = sqlobod.scan(db.put("the_source", table_of(WRONG)), db.url, show_sql=True)
    statements = capsys.readouterr().err.split(";\n\n")
    describing = re.compile("^(EXPLAIN|DESCRIBE)|AS described|LIMIT 1000")
    passes = [each for each in statements if '"the_source"' in each and not describing.search(each)]
    assert result.source_reads == len(passes) == 6


@pytest.mark.parametrize("as_view", [False, True])
def test_a_costly_source_is_evaluated_once(db, as_view):
    db.put("t", table_of(WRONG))
    source = "SELECT a.id, a.kind, b.segment FROM t AS a JOIN t AS b ON a.id = b.id"
    if as_view:
        db.run(f"CREATE VIEW v AS {source}")
        source = "v"
    model = sqlobod.fit(source, db.url, "m", key="id", view=True)
    for result in (sqlobod.scan(source, db.url, key="id"), model.check(source, where="id > 5")):
        assert (result.source_reads, set(result.rows()["id"])) == (1, {1001})
    assert db.run("SELECT id FROM m_predictions WHERE label = -1") == [(1001,)]


def test_a_plain_view_is_not_copied(db, capsys):
    db.put("t", table_of(WRONG))
    db.run("CREATE VIEW v AS SELECT kind AS type, segment, id FROM t WHERE id > 5")
    assert sqlobod.scan("v", db.url, show_sql=True).rows_flagged == 1
    assert "settled" not in capsys.readouterr().err


def test_a_query_that_draws_at_random_is_counted_and_searched_alike():
    connection = duckdb.connect()
    connection.from_df(table_of({cell: n * 100 for cell, n in WRONG.items()})).create("t")
    result = sqlobod.scan("SELECT * FROM t WHERE random() < 0.5", connection)
    assert result.findings["explanation"][0].startswith(f"{result.rows_flagged} of ")


def test_too_many_suspect_groups_for_one_statement_give_the_same_rows(db, monkeypatch):
    table = db.put("t", table_of(WRONG | {("retail", "large"): 2, ("retail", None): 1}))
    filtered = sqlobod.scan(table, db.url, key="id").rows()
    monkeypatch.setattr(dialect(db.engine).sql, "max_literals", 2)
    assert sqlobod.scan(table, db.url, key="id").rows().equals(filtered)
    assert set(filtered["id"]) == {1001, 1002, 1003, 1004}


def test_a_header_alone_is_no_rows_to_check(tmp_path):
    (tmp_path / "load.csv").write_text("kind,segment,id\n")
    assert sqlobod.fit(table_of(B)).check(tmp_path / "load.csv").rows_checked == 0
