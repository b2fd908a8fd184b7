"""A value is the same whichever type or file it came through, and different ones never merge."""

import pytest
from databases import table_of

import sqlobod

PAIR = [("kind", "segment")]


@pytest.fixture(params=["duck", "postgresql"])
def db(request):
    return request.getfixturevalue(request.param)


def typed(db, type_name, usual, other):
    """Makes the table `t`, whose last row is wrong. Returns the same rows as text."""
    frame = table_of({(usual, "a"): 500, (other, "b"): 500, (usual, "b"): 1})
    db.put("plain", frame)
    db.run(f"CREATE TABLE t AS SELECT id, CAST(kind AS {type_name}) AS kind, segment FROM plain")
    return frame


@pytest.mark.parametrize(
    ("type_name", "usual", "other"),
    [
        ("DECIMAL(20, 2)", "123456789012345678.91", "123456789012345678.92"),
        ("DECIMAL(20, 2)", "1234567890123456.01", "1234567890123456.02"),
        ("DECIMAL(20, 2)", "-723456789012345.1", "-723456789012345.11"),
        ("DECIMAL(20, 4)", "9234567890123.0001", "9234567890123.0002"),
        ("DECIMAL(20, 2)", "19.99", "20"),
        ("REAL", "0.1", "0.2"),
        ("REAL", "1.0000001", "1"),
    ],
)
def test_a_table_its_file_and_a_decision_agree(db, tmp_path, type_name, usual, other):
    file, config = tmp_path / "t.csv", tmp_path / "own.toml"
    typed(db, type_name, usual, other).to_csv(file, index=False)
    model = sqlobod.fit("t", db.url, "m", combinations=PAIR, key="id")
    for source in ("t", file):
        findings = model.check(source).findings
        assert findings[["values", "rows"]].values.tolist() == [[(usual, "b"), 1]]
    sqlobod.decide(findings["id"][0], "accepted", "r", config, db=db.url, name="m")
    assert [model.check(source).rows_flagged for source in ("t", file)] == [0, 0]
    assert not sqlobod.scan("t", db.url, combinations=PAIR, config=config).rows_flagged


def test_money_is_a_number(postgresql, tmp_path):
    typed(postgresql, "money", "1200.50", "20").to_csv(file := tmp_path / "t.csv", index=False)
    model = sqlobod.fit("t", postgresql.url, "m", combinations=PAIR, key="id")
    for source in ("t", file):
        assert model.check(source).findings["values"].tolist() == [("1200.5", "b")]
