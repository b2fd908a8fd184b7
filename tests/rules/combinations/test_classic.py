import random
from collections import Counter
from itertools import pairwise

import pytest
from databases import A, B, cells_of, table_of

import sqlobod

PAIR = [("kind", "segment")]


def published_rule(counts, share_limit, cluster_size, jump, ratio):
    """The outlier cells, or None if the combination is skipped."""
    width = len(next(iter(counts)))

    def is_outlier(cell):
        lows = 0
        for target in range(width):
            others = [place for place in range(width) if place != target]
            total = sum(n for c, n in counts.items() if all(c[p] == cell[p] for p in others))
            lows += counts[cell] / total < share_limit
        return counts[cell] < cluster_size and lows >= width - 1

    outliers = {cell: n for cell, n in counts.items() if is_outlier(cell)}
    sizes = sorted(n for cell, n in counts.items() if cell not in outliers)
    before_jump = next((a for a, b in pairwise(sizes) if b > jump * a), None)
    if before_jump is None or sum(n for n in sizes if n <= before_jump) / sum(sizes) > ratio:
        return None
    return outliers


def test_classic_equals_the_published_rule_on_random_tables(db):
    outcomes = Counter()
    for seed in range(16):
        draw = random.Random(seed)
        columns = ("a", "b", "c")[: 2 + seed % 2]
        values = [None, "", "x", "x-y", "X"][: 7 - len(columns)]
        counts = {
            tuple(draw.choice(values) for _ in columns): draw.choice([1, 1, 2, 5, 20, 300, 500])
            for _ in range(12 * len(columns))
        }
        options = {
            "outlier_threshold": draw.choice([0.01, 0.05, 0.2]),
            "local_cluster_threshold": draw.choice([2, 5, 100]),
            "jump_threshold": draw.choice([2, 10, 20]),
            "local_cluster_ratio": draw.choice([0.005, 0.05, 0.5]),
        }
        frame = table_of(counts, columns)
        table = db.put("t", frame)
        result = sqlobod.scan(
            table, db.url, key="id", combinations=[columns], method="classic", **options
        )
        expected = published_rule(counts, *options.values())
        assert cells_of(result, frame, columns) == (expected or {}), seed
        assert len(result.skipped) == (expected is None), seed
        outcomes["skipped" if expected is None else len(columns) if expected else "clean"] += 1
    assert min(outcomes["skipped"], outcomes[2], outcomes[3]) > 0


def test_even_clusters_are_skipped_until_they_are_an_exception(db):
    frame = table_of(B | {("corp", "mass"): 1})
    options = {"key": "id", "combinations": PAIR, "method": "classic"}
    skipped = sqlobod.scan(db.put("t", frame), db.url, **options)
    assert skipped.rows_flagged == 0
    assert "never jump" in skipped.skipped["reason"][0]
    checked = sqlobod.scan("t", db.url, local_cluster_exceptions=[("Segment", "kind")], **options)
    assert cells_of(checked, frame) == {("corp", "mass"): 1}


def test_options_can_be_set_for_one_combination():
    frame = table_of(A).assign(copy=lambda rows: rows["segment"])
    result = sqlobod.scan(
        frame,
        key="id",
        method="classic",
        combinations=[*PAIR, ("kind", "copy")],
        per_combination={("copy", "kind"): {"local_cluster_threshold": 200}},
        local_cluster_exceptions=[("kind", "copy")],
    )
    large = result.findings[result.findings["rows"] == 150]
    assert large["columns"].tolist() == [("kind", "copy")]


def test_a_cell_that_was_never_seen_is_an_outlier(db):
    model = sqlobod.fit(db.put("t", table_of(A)), db.url, "m", combinations=PAIR, method="classic")
    new = table_of({("individual", "mass"): 1, ("corporate", "new"): 1, (None, None): 1})
    assert model.predict(db.put("new", new), key="id")["label"].tolist() == [1, -1, -1]


@pytest.mark.parametrize(("threshold", "rows"), [(0.0001, 0), (0.01, 17)])
def test_stored_counts_are_judged_again_without_the_table(db, threshold, rows):
    model = sqlobod.fit(db.put("t", table_of(A)), db.url, "m", combinations=PAIR, method="classic")
    db.run("DROP TABLE t")
    model.rejudge(outlier_threshold=threshold)
    assert sqlobod.load("m", db.url).outliers["count"].sum() == rows
