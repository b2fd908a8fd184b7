"""Two plain SQL scripts: one that predicts, and one that recounts."""

from sqlobod.detection.decisions import DECISIONS, decision_rows
from sqlobod.export.frozen import STAMP, Frozen
from sqlobod.sources.tables import name_parts
from sqlobod.storage.store import FITTED


def sql_files(frozen: Frozen) -> dict[str, str]:
    dialect, relation, steps = frozen.dialect, frozen.relation(), frozen.steps()
    *schema, name = name_parts(frozen.name)
    tables = {suffix: dialect.quote(*schema, f"{name}_{suffix}") for suffix in FITTED}

    counts = frozen.count(steps, relation)
    decisions = steps.step(
        "decisions/decisions", schema=DECISIONS, rows=decision_rows(frozen.model)
    )
    cells = frozen.judge(steps, counts, decisions)
    queries = {"cells": dialect.render("statements/all_rows", source=cells)}
    queries |= frozen.readable(cells)
    context = {"stamp": STAMP, "model": frozen.model, "tables": tables}
    flagged = frozen.flagged(relation, frozen.where, tables["cells"])
    scripts = {
        "predict.sql": dialect.render("export/predict", query=flagged, **context),
        "recount.sql": dialect.render(
            "export/recount",
            steps=steps.queries,
            queries=queries,
            schemas=FITTED,
            **context,
        ),
    }
    return {file: f"{text}\n" for file, text in scripts.items()}
