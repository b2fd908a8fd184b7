"""NAME_outliers and NAME_inliers: a model's groups as people read them."""

from typing import Any

from sqlobod.database.dialect import Dialect
from sqlobod.pipeline.blame import Violations
from sqlobod.pipeline.decide import covered
from sqlobod.profiling import Feature
from sqlobod.profiling.intervals import bin_labels
from sqlobod.rules import Counted
from sqlobod.storage.definition import Definition
from sqlobod.storage.groups import GROUPS, READABLE, VERDICTS

PRESENCE = ("(missing)", "(filled)")


def readable(
    model: Definition, dialect: Dialect, groups: str, verdicts: list[str], details: bool = False
) -> str:
    """The SELECT of the groups with these verdicts. Rules on the same features share their lines.

    With `details`, each line also has the `rule_id` of the first of them, and its values' numbers.
    """
    features = list(dict.fromkeys(f for rule in model.counted for f in rule.features))
    leaders: dict[frozenset[Feature], Counted] = {}
    slots, titles = [], []
    for rule in model.counted:
        leader = leaders.setdefault(frozenset(rule.features), rule)
        ordered = sorted(rule.features, key=lambda f: model.in_order(rule).index(f.name))
        own = [3 if f == rule.target else 1 + rule.context.index(f) for f in ordered]
        slots.append((rule.id, leader.id, *_three(own)))
        if leader is rule:
            names = [feature.name for feature in ordered]
            ids = [features.index(feature) for feature in ordered]
            titles.append((rule.id, ", ".join(names), *_three(names), *_three(ids)))
    return dialect.render(
        "pipeline/readable",
        groups=groups,
        slots=slots,
        titles=titles,
        features=dict(enumerate(features)),
        exact={place: feature for place, feature in enumerate(features) if feature.is_exact},
        labels=[
            (place, float(number), label)
            for place, feature in enumerate(features)
            for number, label in enumerate(_labels(feature))
        ],
        wrong=covered(model, dialect, is_wrong=True)[0],
        accepted=covered(model, dialect, is_wrong=False)[0],
        cut=model.cut,
        verdicts=verdicts,
        details=details,
        schema=READABLE,
        tallies=[] if details else [line for line in _tallies(model) if line[-1] in verdicts],
    )


def _labels(feature: Feature) -> list[str]:
    return list(PRESENCE) if feature.presence else bin_labels(feature) if feature.binned else []


def _tallies(model: Definition) -> list[tuple[Any, ...]]:
    """A condition has two groups: the rows that obey it, and those that do not."""
    lines = []
    for rule in model.conditions:
        title, claim, rows = ", ".join(model.in_order(rule)), rule.claim(), rule.rows
        outcomes = ((claim, rule.obeyed, 0.0), (f"not: {claim}", rows - rule.obeyed, rule.score))
        for text, n, score in (outcome for outcome in outcomes if outcome[1]):
            values = (title, rule.target.name, text, *[None] * 4)
            verdict = "outlier" if score > model.cut else "inlier"
            lines.append((*values, n, rows, n / rows, *[None] * 4, score, verdict))
    return lines


def _three(values: list[Any]) -> list[Any]:
    return [*values, None, None][:3]


def model_tables(model: Definition, dialect: Dialect, groups: str) -> dict[str, str]:
    """The queries that fill a model's tables, by their suffixes."""
    cells = dialect.render("pipeline/stored", columns=GROUPS, groups=groups, layout=model.layout)
    own = {name: readable(model, dialect, groups, verdicts) for name, verdicts in VERDICTS.items()}
    return {"cells": cells} | own


def ranked_tables(model: Definition, violations: Violations) -> dict[str, str]:
    """The same for a ranking, as queries in the store of the violations among its fitted rows."""
    dialect, context = violations.store.database.dialect, {"rule": model.ranking}
    return model_tables(model, dialect, violations.notable_groups) | {
        name: dialect.render(
            "pipeline/ranked_lines", lines=violations.table, verdict=verdicts[0], **context
        )
        for name, verdicts in VERDICTS.items()
    }
