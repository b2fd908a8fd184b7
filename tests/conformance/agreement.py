"""What it means for two engines to give the same answer."""

import re

import pandas as pd
import pytest

import sqlobod


def assert_same(got, wanted):
    """Floats may differ in their last digits, and a missing value in how it is spelt."""
    got, wanted = (
        frame.astype(object).where(frame.notna(), None).infer_objects() for frame in (got, wanted)
    )
    try:
        pd.testing.assert_frame_equal(got, wanted, check_dtype=False, rtol=1e-9)
    except AssertionError:
        ours, theirs = (
            set(each.round(6).to_csv(index=False).splitlines()) for each in (got, wanted)
        )
        extra, absent = ("\n".join(sorted(lines)[:5]) for lines in (ours - theirs, theirs - ours))
        pytest.fail(f"Columns {list(got)}\nOnly here:\n{extra}\nOnly in DuckDB:\n{absent}", False)


def in_order(rows):
    """A frame of rows that came in any order. Texts that spell a number may spell it either way."""
    return pd.DataFrame(sorted((tuple(map(_by_value, row)) for row in rows), key=_rounded))


def _by_value(cell):
    if pd.isna(cell):
        return None
    is_number = isinstance(cell, str) and re.fullmatch(r"-?[\d.]+([eE][-+]?\d+)?", cell)
    return f"{float(cell):.12g}" if is_number and cell.count(".") < 2 else cell


def _rounded(row):
    return [f"{cell:.6g}" if isinstance(cell, float) else str(cell) for cell in row]


def report(result):
    return [result.findings, result.rows(), result.rules, result.skipped]


def assert_agree(job, engine, reference):
    """`job` takes an engine and gives frames. Returns those of DuckDB."""
    wanted = job(reference)
    for got, expected in zip(job(engine), wanted, strict=True):
        assert_same(got, expected)
    return wanted


def scanning(name, frame, **options):
    def job(engine):
        return report(sqlobod.scan(engine.put(name, frame), engine.db, **{"key": "id"} | options))

    return job


def fitting(name, frame, new, **options):
    """Fit on `frame`, then load the model and put `new` through check, predict and the view."""

    def job(engine):
        sqlobod.fit(engine.put(name, frame), engine.db, name, key="id", **options)
        model, later = sqlobod.load(name, engine.db), engine.put(f"{name}_new", new)
        view = engine.fetch(f"SELECT id, label, score FROM {model.create_view(later)} ORDER BY id")
        predicted = model.predict(later)
        assert_same(pd.DataFrame(view, columns=list(predicted)), predicted)
        broken = in_order(engine.fetch(f"SELECT * FROM {name}_violations"))
        groups = [in_order(each.values.tolist()) for each in (model.outliers, model.inliers)]
        return [predicted, broken, *groups, *report(model.check(later))]

    return job
