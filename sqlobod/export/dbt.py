"""A test on the user's own model, and the models of its counts, to lie inside a dbt project."""

import re
from dataclasses import replace
from functools import partial
from uuid import uuid4

from sqlobod.errors import SqlobodError
from sqlobod.export.frozen import Frozen, Steps
from sqlobod.pipeline.readable import model_tables
from sqlobod.rules.seam import Table
from sqlobod.sources.tables import is_query, name_parts
from sqlobod.storage.groups import COUNTS, VERDICTS

_NAME = r"""\s*(?:'[\w.]+'|"[\w.]+")\s*"""
# A variable of dbt's is a word in the SQL until all that looks like Jinja there has been escaped.
_MARK = f"v{uuid4().hex[:8]}_"
ROWS, COUNTED, CELLS, THIS = (f"{_MARK}{name}" for name in ("rows", "counts", "cells", "this"))


def dbt_files(frozen: Frozen, given: str | None, to_read: bool = True) -> dict[str, str]:
    """Without `to_read`, there are no models of the cells, outliers and inliers for people.

    Rules that read other tables get a test of their own, since dbt skips what is downstream of a
    model only for a test that refers to nothing else.
    """
    name, macros = dbt_name(frozen), f"macros/sqlobod_{dbt_name(frozen)}.sql"
    files = _files(frozen.only(lambda rule: not rule.tables), name, given, {})
    if any(rule.tables for rule in frozen.model.rules):
        joining, parents = _with_parents(frozen, upstream(frozen, given))
        test, own = _files(joining, f"{name}_references", given, parents).values()
        files |= {f"tests/{name}_references.sql": test, macros: f"{files[macros]}\n{own}"}
    for part in () if to_read else ("cells", *VERDICTS):
        files.pop(f"models/{name}/{name}_{part}.sql", None)
    return files


def _with_parents(frozen: Frozen, rows: str) -> tuple[Frozen, dict[str, str]]:
    """The rules that read other tables, and dbt's expression for each, like that of the rows."""
    parents: dict[str, str] = {}

    def marked(table: Table) -> Table:
        if is_query(table.name):
            return table
        variable = f"parent{len(parents)}"
        parents[variable] = rows.rsplit("'", 2)[0] + f"{table.title!r})"
        return replace(table, relation=_MARK + variable)

    joining = frozen.only(lambda rule: bool(rule.tables))
    joining.model = joining.model.with_tables(marked)
    return joining, parents


def _files(frozen: Frozen, name: str, given: str | None, parents: dict[str, str]) -> dict[str, str]:
    model = frozen.model
    baseline = f"{name[:34]}_baseline_{model.layout:08x}"
    file = partial(frozen.file, name=name, baseline=baseline, upstream=upstream(frozen, given))
    groups, query = "sqlobod_cells", CELLS if model.counted else frozen.no_groups()
    context = frozen.with_values(groups) | {"groups_query": query}
    queries = {"check": frozen.check(ROWS, None, groups, frozen.reads_newest, **context)}
    newest = _for_dbt(frozen, frozen.newest(THIS)) if frozen.reads_newest else None
    tables = {}
    if model.counted:
        counting, judging = Steps(), Steps()
        counts = frozen.count(counting, ROWS)
        last = frozen.dialect.render("export/counted", counts=counts, columns=COUNTS)
        queries["counts"] = frozen.chained(counting, last)
        last = model_tables(model, frozen.dialect, frozen.judge(judging, COUNTED))["cells"]
        queries["cells"] = frozen.chained(judging, last)
        readable = model_tables(model, frozen.dialect, CELLS)
        tables = dict.fromkeys(("baseline", "cells"), "")
        tables |= {part: _for_dbt(frozen, readable[part]) for part in VERDICTS}
    *schema, stored = name_parts(frozen.name)
    return {
        f"tests/{name}_check.sql": file("dbt_check", where=frozen.where or newest),
        f"macros/sqlobod_{name}.sql": file(
            "dbt_macros",
            queries={part: _for_dbt(frozen, query, **parents) for part, query in queries.items()},
            schemas=schema[-1:],
            stored=f"{stored}_cells",
            newest=newest,
        ),
        **{
            f"models/{name}/{name}_{part}.sql": file(
                "dbt_model", part=part, query=query, columns=COUNTS
            )
            for part, query in tables.items()
        },
    }


def outdated(frozen: Frozen) -> list[str]:
    """All that an earlier export of this model may have written."""
    name = dbt_name(frozen)
    parts = ("baseline", "cells", "checked", *VERDICTS)
    return [
        *(f"models/{name}/{name}_{part}.sql" for part in parts),
        *(f"seeds/{name}/{name}_decisions.{ending}" for ending in ("csv", "yml")),
        f"tests/{name}_references.sql",
        f"models/{name}/{name}.yml",
        f"tests/generic/sqlobod_{name}.sql",
    ]


def dbt_name(frozen: Frozen) -> str:
    return re.sub(r"\W", "_", name_parts(frozen.name)[-1], flags=re.ASCII).lower()


def upstream(frozen: Frozen, given: str | None) -> str:
    """dbt's expression for the rows to check."""
    if given is None and frozen.source and not is_query(frozen.source):
        kind, names = "ref", name_parts(frozen.source)[-1:]
        if frozen.dialect.sql.folds_to_upper:  # the model `orders` is the table ORDERS
            names = [name.lower() for name in names]
    elif re.fullmatch(r"\w+", given or ""):
        kind, names = "ref", [str(given)]
    elif re.fullmatch(rf"ref\({_NAME}(,{_NAME})?\)|source\({_NAME},{_NAME}\)", given or ""):
        kind, *names = re.findall(r"[\w.]+", str(given))
    else:
        raise SqlobodError("For dbt, give source as ref('MODEL') or source('SOURCE', 'TABLE').")
    return f"{kind}({', '.join(map(repr, names))})"


def _for_dbt(frozen: Frozen, query: str, **values: str) -> str:
    text = re.sub(rf"\{{(?=[{{%#]|{_MARK})", "{{ '{' }}", frozen.wrapped(query))
    return re.sub(rf"{_MARK}([a-z]+\d*)", lambda m: f"{{{{ {values.get(m[1], m[1])} }}}}", text)
