"""Tables of one column, for the kinds of rule that need no other."""

import numpy as np
import pandas as pd
from databases import with_ids

import sqlobod


def column_of(values, name="x"):
    """`values` is a list, or maps each value to its rows."""
    if isinstance(values, dict):
        values = [value for value, n in values.items() for _ in range(n)]
    return with_ids(pd.DataFrame({name: values}))


def scan(values, db=None, **options):
    frame = column_of(values)
    if db is None:
        return sqlobod.scan(frame, key="id", **options)
    return sqlobod.scan(db.put("t", frame), db.url, key="id", **options)


def found(result, kind):
    """The values of the findings of one kind, each with its expected value."""
    own = result.findings[result.findings["kind"] == kind]
    pairs = zip(own["values"], own["expected"], strict=True)
    return {values[0]: None if pd.isna(expected) else expected for values, expected in pairs}


def checked(db, fitted, new):
    """The result of checking new values, once the model's SQL has labelled them alike."""
    # Rules on loads would tell so many wrong rows as one change.
    model = sqlobod.fit(db.put("t", column_of(fitted)), db.url, "m", key="id", without="load")
    result = model.check(db.put("new", column_of(new)), key="id")
    labels = model.predict("new", key="id")
    assert set(labels.query("label == -1")["id"]) == set(result.rows()["id"])
    return result


def words(count, seed, syllables=(2, 5)):
    """Different words that could be names. Few syllables make them lie near each other."""
    random, made = np.random.default_rng(seed), {}
    sounds = [a + b for a in "bdfgklmnprstv" for b in ("a", "e", "i", "o", "u", "an", "er")]
    while len(made) < count:
        made["".join(random.choice(sounds, random.integers(*syllables))).title()] = None
    return list(made)


def mistyped(text, random):
    """With a character dropped, doubled or replaced, or two exchanged."""
    at, other = int(random.integers(len(text) - 1)), random.choice(list("qwxyz"))
    start, first, second, end = text[:at], text[at], text[at + 1], text[at + 2 :]
    middles = {second, first * 2 + second, other + second, second + first} - {first + second}
    return start + random.choice(sorted(middles)) + end
