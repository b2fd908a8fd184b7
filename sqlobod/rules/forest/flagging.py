"""From a source to the rows that a forest flags, each with the columns to blame."""

from contextlib import closing
from dataclasses import dataclass, replace

from sqlobod.database import DuckDatabase, Kind, Workspace
from sqlobod.errors import SqlobodError
from sqlobod.progress import step
from sqlobod.rules.forest import sample, scoring
from sqlobod.rules.forest.blame import BLAMED, walkers_of, with_blame
from sqlobod.rules.forest.growing import grow, isolation_forest
from sqlobod.rules.forest.sample import Sample, Tally
from sqlobod.rules.forest.trees import Forest
from sqlobod.settings import Settings
from sqlobod.sources import Source
from sqlobod.storage.definition import Definition

DRAWN = 2000  # rows of a check, for its charts


@dataclass
class Isolated:
    """What a job found. It lives in a private DuckDB, so the user's database can be left clean."""

    store: Workspace
    table: str  # forest/flagged.sql
    tally: Tally
    sample: Sample
    new_data: bool


def learn(source: Source, workspace: Workspace, settings: Settings) -> tuple[Definition, Isolated]:
    if settings.combinations or settings.always:
        raise SqlobodError("A forest has no combinations. Choose what it reads with columns.")
    grower = isolation_forest(settings)
    step("Sampling")
    features, skipped, tally, drawn = sample.choose(source, settings)
    step("Growing the trees")
    forest, scores = grow(grower, features, drawn.numbers, settings.max_samples)
    step("Scoring")
    share, rows = settings.contamination, tally.complete
    limit, paths = scoring.find_cut(forest, source, workspace, share, rows, scores)
    forest = replace(forest, limit=limit)
    # Half a row is added, because a share of 0 in these rows does not prove it of others.
    rate = (share * rows + 0.5) / (rows + 1)
    model = Definition(settings, [], [], skipped, rows, usual_rate=rate, forest=forest)
    return model, Isolated(*_blamed(forest, source, workspace, paths), tally, drawn, new_data=False)


def check(forest: Forest, source: Source, workspace: Workspace) -> Isolated:
    step("Scoring")
    tally = sample.tally(source, forest.features)
    drawn = sample.draw(source, forest.features, DRAWN, tally.complete)
    paths = scoring.short_paths(forest, source, workspace, forest.limit, tally.complete)
    return Isolated(*_blamed(forest, source, workspace, paths), tally, drawn, new_data=True)


def _blamed(
    forest: Forest, source: Source, workspace: Workspace, paths: str
) -> tuple[Workspace, str]:
    origin, store = workspace.database, Workspace(DuckDatabase.scratch())
    walkers = walkers_of(forest)
    rows = origin.render("statements/all_rows", source=paths)
    query = origin.render("rules/forest/short", paths=rows, limit=forest.limit)
    schema = scoring.schema_of(forest, source) | dict.fromkeys(BLAMED, Kind.INTEGER)
    with closing(origin.stream(query)) as batches:
        store.database.load("blamed", (with_blame(walkers, each) for each in batches), schema)
    return store, store.step("rules/forest/flagged", rows="blamed", blamed=BLAMED)
