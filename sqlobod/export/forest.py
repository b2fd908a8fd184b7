"""A forest's exports. The trees are in the SQL, so there is no table to read or recount."""

import json

from sqlobod.export.dbt import _escaped, _jinja, dbt_file, dbt_name, upstream
from sqlobod.export.frozen import STAMP, Frozen
from sqlobod.rules.forest.scoring import predictions


def forest_sql_files(frozen: Frozen) -> dict[str, str]:
    query = _flagged(frozen, frozen.relation(), frozen.where)
    script = frozen.dialect.render("export/predict", stamp=STAMP, model=frozen.model, query=query)
    return {"predict.sql": f"{script}\n"}


def forest_dbt_files(frozen: Frozen, given: str | None) -> dict[str, str]:
    name, where = dbt_name(frozen), frozen.where and json.dumps(frozen.where)
    checked = _escaped(frozen.dialect.render("statements/all_rows", source=upstream(frozen, given)))
    test = _escaped(_flagged(frozen, _jinja("model"), None))
    return {
        f"tests/generic/sqlobod_{name}.sql": dbt_file(frozen, "dbt_test", query=test),
        f"models/{name}/{name}_checked.sql": dbt_file(
            frozen, "dbt_model", part="checked", query=checked
        ),
        f"models/{name}/{name}.yml": dbt_file(frozen, "dbt_properties", where=where),
    }


def _flagged(frozen: Frozen, relation: str, where: str | None) -> str:
    assert frozen.model.forest
    labels = predictions(frozen.model.forest, frozen.rows(relation, where))
    return frozen.dialect.render("rules/forest/export", model=frozen.model, labels=labels)
