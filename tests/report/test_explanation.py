"""`explain`: each rule's word on one row."""

import json

import pytest
from commands import cli
from databases import B, table_of
from pages import messy

import sqlobod

PAIR = [("kind", "segment")]
FRAME = table_of(B | {("corp", "mass"): 1, ("new", "mass"): 1})


def words(explanation):
    (word,) = (each for each in explanation.records() if each["sentence"].startswith("kind"))
    return word["verdict"], word["reason"]


def test_a_rule_is_broken_obeyed_or_unable_to_judge(db):
    db.put("t", FRAME)
    said = {n: sqlobod.explain("t", db.url, key="id", row=n, combinations=PAIR) for n in (1, 1001)}
    assert said[1001].row == {"kind": "corp", "segment": "mass", "id": "1001"}
    assert (said[1].flagged, said[1001].flagged) == (False, True)
    assert words(said[1]) == ("obeyed", "600 of 600 rows with kind 'retail' have segment 'mass'.")
    assert words(said[1001]) == (
        "broken",
        "1 of 401 rows with kind 'corp' has segment 'mass'; 400 have 'large'.",
    )


def test_it_says_why_a_row_was_not_flagged():
    lone = sqlobod.explain(FRAME, row=1002, combinations=PAIR)
    assert words(lone) == ("unable", "No other row has kind 'new'.")
    accepted = {"verdict": "accepted", "columns": PAIR[0], "values": ["corp", "mass"], "reason": ""}
    settled = sqlobod.explain(FRAME, row=1001, combinations=PAIR, decisions=[accepted])
    assert (settled.flagged, words(settled)[0], settled.unchecked) == (False, "accepted", ["id"])


def test_a_stored_model_explains_new_rows(duck):
    sqlobod.fit(table_of(B), duck.url, "m", combinations=PAIR)
    verdict, reason = words(sqlobod.explain(FRAME, duck.url, "m", row=1001))
    assert (verdict, reason[:22]) == ("broken", "0 of 400 fitted rows w")


def test_the_command_takes_every_kind_of_rule_and_a_repeated_key(tmp_path):
    messy().to_csv(path := tmp_path / "t.csv", index=False)
    done = cli("explain", path, "--key", "id", "--row", "k00019", "--exclude", "name")
    assert "flagged, in id" in done.stdout
    assert "Another row has the same key" in done.stdout
    assert "person0" not in done.stdout
    said = json.loads(cli("explain", path, "--row", 19, "--format", "json").stdout)
    assert "arithmetic" in {each["kind"] for each in said["rules"] if each["verdict"] == "broken"}


def test_a_forest_gives_its_score():
    frame = messy()[["age", "amount", "tax"]]
    (word,) = sqlobod.explain(frame, row=16, method="forest", n_estimators=10).records()
    assert 0 < word["score"] < 1


def test_a_row_that_cannot_be_found_is_refused(duck):
    with pytest.raises(sqlobod.SqlobodError, match="No row of the frame has row_number '0'"):
        sqlobod.explain(FRAME, row=0)
    with pytest.raises(sqlobod.SqlobodError, match="Give --key"):
        sqlobod.explain(duck.put("t", FRAME), duck.url, row=1)
