"""The two views of a model: each row's label, and each rule that a row breaks."""

from collections import defaultdict
from dataclasses import replace

from sqlobod.errors import SqlobodError, refuse_password
from sqlobod.pipeline.blame import PROMISE
from sqlobod.pipeline.evidence import Cell, cells_of, evidence
from sqlobod.pipeline.label import Labeller, bound, carried_keys, key_names
from sqlobod.pipeline.refit import lasting_name
from sqlobod.pipeline.testing import Test, Tests
from sqlobod.profiling import Feature
from sqlobod.sources import open_source
from sqlobod.storage.definition import Definition
from sqlobod.storage.store import VIEWS, Store, Views


def views_of(store: Store, model: Definition, given: str | None) -> Views:
    """The views' queries over the whole of a table or query."""
    database = store.database
    refusal = SqlobodError("A view needs a table or a query in the model's database.")
    if not given:
        raise refusal
    refuse_password("a view", given)
    with open_source(given, database, replace(model.settings, where=None)) as (source, _):
        if not (name := lasting_name(source)):
            raise refusal
        model = bound(model, source)
        if source.parents and not all(each.lasting for each in source.parents.opened.values()):
            raise SqlobodError("A view cannot refer to a file. Load the parent as a table.")
    labeller = Labeller(model, database.dialect, source.key, store.table("cells"))
    queries = {
        "predictions": labeller.predictions(source.read()),
        "violations": broken_rules(labeller, source.read()),
    }
    views = Views(name, queries)
    for query in views.queries.values():  # now, while nothing is written
        database.dialect.check_length(query, is_view=True)
    return views


def broken_rules(labeller: Labeller, rows: str) -> str:
    """The SELECT of a line for each row and each rule that it breaks, told by the rule's target."""
    model, dialect, tests, keys = labeller.model, labeller.dialect, labeller.tests, labeller.keys
    labels = labeller.query(rows, carried_keys(keys, dialect), details=True, flagged_only=True)
    cells = [cell for cell in cells_of(model, model.rules) if cell.is_target]
    # No SQL can tell which columns a ranking would blame.
    read = [] if model.ranking else tests.observer.features
    features = {model.features.index(feature): feature for feature in read}
    parts = [name for feature in read for name in feature.parts]
    rivals = _rivals(tests)
    flagged = f"(\n{labels}\n)"
    return dialect.render(
        "pipeline/broken_rules",
        evidence=evidence(
            tests,
            dialect,
            cells,
            flagged,
            labeller.groups,
            carried=[*keys, *parts, *(test.name for test, _ in rivals)],
            new_data=True,
            said=("expected_text", "expected_number", "sureness"),
        ),
        keys=dict(zip(keys, key_names(keys, VIEWS["violations"]), strict=True)),
        rules=[_claim(model, cell, features) for cell in cells],
        rivals=rivals,
        features=features,
        cut=model.cut,
        promise=PROMISE,
    )


def _rivals(tests: Tests) -> list[tuple[Test, list[Test]]]:
    """Each test that shares its combination, with the others on that."""
    sides = defaultdict(list)
    for test in (test for test in tests.all if test.rule.is_combination):
        sides[frozenset(test.rule.columns)].append(test)
    shared = (own for own in sides.values() if own[1:])
    return [(test, [each for each in own if each is not test]) for own in shared for test in own]


def _claim(model: Definition, cell: Cell, features: dict[int, Feature]) -> tuple[object, ...]:
    """A line of `claims` in pipeline/broken_rules.sql."""
    rule, places = cell.rule, {feature.name: place for place, feature in features.items()}
    columns = model.in_order(rule)
    target, *first_three = (
        name if name in places else None for name in (cell.feature.name, *columns, None, None)[:4]
    )
    slots = [part for name in first_three for part in (name, places.get(name or ""))]
    return rule.id, rule.claim(), ", ".join(columns), target, len(columns) == 2, *slots


def renewed_views(store: Store, model: Definition, source: str) -> Views:
    """Views hold their model's rules and decisions, so they are replaced with it."""
    try:
        return views_of(store, model, source)
    except SqlobodError as error:
        raise SqlobodError(
            f"The views of {store.name!r} cannot follow the model: {error} "
            "Remove them with `sqlobod drop --views`."
        ) from error
