"""Users' names and values stay text, and their conditions and passwords stay theirs."""

import csv
import io
import json
import random

import pandas as pd
import pytest
from commands import cli
from databases import B, table_of

import sqlobod

NAMES = [
    *("order", "count", "n", "label", "score", 'Seg "x" [1]', "Müşteri Tipi", "a,b", "{{ x }}"),
    *("text_0", "rowid", "row_number", "value", "column", "it's", "a.b", "x y", "{% if", "`"),
]
VALUES = [
    *("it's :x 5%\\ ${y} {{ z }}", "<script>alert(1)</script>", "=1+1", "", " ", "NULL", "nan"),
    *("a", "A", "a ", "á", "--", "/*", "%s", "?", "\\", "''", '"', "😀", "a\nb", "\x1b[31m", "0"),
]


def findings(db, names, values):
    """What a scan, a check and the view find, in places and not in names or values."""
    key, *columns = names
    counts = {(n, 4 + n % 2): 100 for n in range(4)} | {(0, 5): 1, (3, 6): 1}
    frame = table_of({(values[a], values[b]): n for (a, b), n in counts.items()}, columns)
    table = db.put("t", frame.rename(columns={"id": key}))
    options = {"key": key, "without": ["placeholder", "spelling", "format"]}  # these values are odd
    model = sqlobod.fit(table, db.url, "m", view=True, **options)
    results = sqlobod.scan(table, db.url, **options), model.check(table)
    cells = [
        {(row[0], names.index(row[1]), values.index(row[2])) for row in result.rows().values}
        for result in results
    ]
    viewed = {row[0] for row in db.run("SELECT * FROM m_predictions WHERE label = -1")}
    sqlobod.drop("m", db.url)
    return cells, viewed


@pytest.mark.parametrize("seed", range(7))
def test_awkward_names_and_values_give_the_findings_of_plain_ones(db, seed):
    names = (NAMES * 2)[3 * seed : 3 * seed + 3]
    values = random.Random(seed).sample(VALUES[1:], 6) + VALUES[:1]
    wrong = {(401, 2, 5), (402, 2, 6)}
    assert findings(db, names, values) == ([wrong, wrong], {401, 402})


@pytest.mark.parametrize("name", NAMES)
def test_a_file_without_a_key_may_have_any_column_name(tmp_path, name):
    frame = table_of(B | {("retail", "mas"): 1}, ("kind", name)).drop(columns="id")
    frame.to_csv(tmp_path / "t.csv", index=False)
    rows = sqlobod.scan(tmp_path / "t.csv").rows()
    assert rows[["row_number", "column", "value"]].values.tolist() == [[1001, name, "mas"]]


def test_values_stay_text_in_the_terminal_json_and_csv(duck, tmp_path):
    odd = ["=1+1", "\x1b[2J[bold]x\nfake line", "@SUM(A1)"]
    table = duck.put("t", table_of(B | {("retail", value): 1 for value in odd}))
    scan = ["scan", table, "--db", duck.url]
    assert r"'\x1b[2J[bold]x\nfake line'" in cli(*scan, "--rows", tmp_path / "rows.csv").stdout
    report = json.loads(cli(*scan, "--format", "json").stdout, parse_constant=pytest.fail)
    assert {finding["values"][-1] for finding in report["findings"]} == set(odd)
    cells = [cell for row in csv.reader(io.StringIO(read(tmp_path / "rows.csv"))) for cell in row]
    assert "'=1+1" in cells
    assert not [cell for cell in cells if cell.startswith(("=", "@"))]


def read(path):
    return path.read_text(encoding="utf-8-sig")


def test_where_reaches_every_query_on_the_source_unchanged(db, capsys):
    frame = table_of(B | {("corp", "mass"): 1, ("50% :x", "mass"): 900})
    where = "kind NOT LIKE '50% :x' -- {{ a comment }}"
    result = sqlobod.scan(db.put("the_source", frame), db.url, where=where, show_sql=True)
    statements = capsys.readouterr().err.split(";\n\n")
    reading = [each for each in statements if '"the_source"' in each]
    reading = [each for each in reading if "LIMIT 0" not in each and "1 = 0" not in each]
    assert len(reading) >= 3
    assert all(where in each for each in reading)
    assert (result.rows_checked, result.rows_flagged) == (1001, 1)


def test_no_rows_are_refused(db):
    table = db.put("t", table_of(B))
    for job in (sqlobod.scan, lambda *given, **options: sqlobod.fit(*given, "m", **options)):
        with pytest.raises(sqlobod.SqlobodError, match="no rows in t where 1=0"):
            job(table, db.url, where="1=0")
    assert db.tables() == {"t"}


def test_a_misspelt_table_or_option_gets_the_nearest_match(db):
    db.put("customers", table_of(B))
    with pytest.raises(sqlobod.SqlobodError, match="Did you mean 'customers'"):
        sqlobod.scan("custmers", db.url)
    with pytest.raises(sqlobod.SqlobodError, match="Did you mean 'sensitivity'"):
        sqlobod.scan("customers", db.url, sensitivty=0.2)


def test_a_password_is_in_no_output(postgresql, tmp_path):
    table = postgresql.put("t", table_of(B | {("corp", "mass"): 1}))
    url = postgresql.url.replace("@", ":s3cret@")
    runs = [
        cli("scan", table, "--db", url, "--show-sql", "--html", tmp_path / "report.html"),
        cli("scan", "missing", "--db", url),
        cli("scan", table, "--db", f"{url}_missing"),
    ]
    assert [done.returncode for done in runs] == [0, 2, 2]
    outputs = [read(tmp_path / "report.html"), *(done.stdout + done.stderr for done in runs)]
    assert not [text for text in outputs if "s3cret" in text]


def test_too_many_columns_are_refused():
    wide = pd.DataFrame({f"c{n}": ["a", "b"] for n in range(751)})
    with pytest.raises(sqlobod.SqlobodError, match="751 columns to look at, and the limit is 750"):
        sqlobod.scan(wide)


def test_a_shortened_list_says_so_and_keeps_exact_totals():
    frame = table_of(B | {("retail", f"typo {n}"): 1 for n in range(5)})
    result = sqlobod.scan(frame, max_findings=2)
    assert (len(result.findings), result.findings_total, len(result.rows())) == (2, 5, 5)
    assert "Only the worst 2 of 5 findings are listed." in result.notices
