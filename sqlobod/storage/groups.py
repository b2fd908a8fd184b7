"""The columns of a model's tables of groups."""

from collections.abc import Sequence

from sqlobod.database import Kind
from sqlobod.profiling import Feature

SLOTS = ("first", "second", "value")  # a context of up to two values, and the target's
KEYS = {
    f"{slot}_{part}": kind
    for slot in SLOTS
    for part, kind in (("text", Kind.TEXT), ("number", Kind.FLOAT))
}
INDEX = ["rule_id", *KEYS]
COUNTS = (
    {"rule_id": Kind.INTEGER}
    | KEYS
    | {"n": Kind.INTEGER}
    | dict.fromkeys(("lowest", "highest"), Kind.FLOAT)  # the exact numbers in a step of a grid
)
# What `judged` in macros/groups.sql selects. A column that a kind has no use for is NULL.
GROUPS = COUNTS | {
    "total": Kind.INTEGER,  # the rows of the context
    "value_n": Kind.INTEGER,  # the rows with this value, in any context
    "home_n": Kind.INTEGER,  # those of them in contexts where it is common
    "is_usual": Kind.INTEGER,  # 1 in one group of each context, which stands for the context
    "usual_text": Kind.TEXT,  # the value that the group should have
    "usual_number": Kind.FLOAT,
    "usual_n": Kind.INTEGER,
    "sureness": Kind.FLOAT,  # the chance that the usual value is right for a row that lacks it
    "usual_low": Kind.FLOAT,  # the range of the context's numbers that are not flagged
    "usual_high": Kind.FLOAT,
    "low": Kind.FLOAT,  # the middle of the context's numbers, as they are observed
    "high": Kind.FLOAT,
    "reach": Kind.FLOAT,  # how far beyond that a number is as likely wrong as right
    "is_cluster": Kind.INTEGER,  # 1 if it is rare, but has too many rows to be an error
    "new_score": Kind.FLOAT,  # of a group that the context never had
    "score": Kind.FLOAT,  # NULL if it was decided wrong, and so not learnt from
}
# NAME_outliers and NAME_inliers
READABLE = (
    {"combination": Kind.TEXT}
    | {f"{part}_{slot}": Kind.TEXT for slot in (1, 2, 3) for part in ("column", "value")}
    | {"count": Kind.INTEGER}
    | {
        f"{part}_{slot}": kind
        for slot in (1, 2, 3)
        for part, kind in (("total", Kind.INTEGER), ("share", Kind.FLOAT))
    }
    | {"score": Kind.FLOAT, "verdict": Kind.TEXT}
)
VERDICTS = {"outliers": ["outlier"], "inliers": ["inlier", "local_cluster"]}


def slot_parts(context: Sequence[Feature], target: Feature | None = None) -> dict[str, Kind]:
    """The columns of the groups that hold these features' parts, in their order."""
    slots = [*zip(SLOTS, context, strict=False), *([("value", target)] if target else [])]
    return {
        f"{slot}_{'text' if kind == Kind.TEXT else 'number'}": kind
        for slot, feature in slots
        for kind in feature.parts.values()
    }
