"""Two plain SQL scripts: one that checks a load, and one that recounts."""

from sqlobod.export.frozen import Frozen, Steps
from sqlobod.pipeline.readable import model_tables
from sqlobod.sources.tables import name_parts
from sqlobod.storage.store import FITTED


def sql_files(frozen: Frozen, outdated: str | None = None) -> dict[str, str]:
    """A model with no counted rule has nothing to recount.

    Nor can one whose groups are `outdated`: that is what follows FROM to read them.
    """
    dialect, relation = frozen.dialect, frozen.relation()
    *schema, name = name_parts(frozen.name)
    tables = {suffix: dialect.quote(*schema, name + f"_{suffix}") for suffix in FITTED}
    where = frozen.newest(relation) if frozen.reads_newest else frozen.where
    query = frozen.check(relation, where, outdated or tables["cells"], frozen.reads_newest)
    scripts = {"predict.sql": frozen.file("predict", query=query)}
    if frozen.model.counted and not outdated:
        steps = Steps()
        groups = frozen.judge(steps, frozen.count(steps, relation))
        queries = model_tables(frozen.model, dialect, groups)
        context = {"steps": steps, "queries": queries, "tables": tables, "schemas": FITTED}
        scripts["recount.sql"] = frozen.file("recount", **context)
    return {file: frozen.wrapped(text) for file, text in scripts.items()}
