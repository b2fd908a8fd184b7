"""Models, a seed and a generic test, to lie inside a dbt project."""

import csv
import io
import json
import re
from functools import partial

from sqlobod.detection.decisions import DECISIONS, decision_rows
from sqlobod.errors import SqlobodError
from sqlobod.export.frozen import STAMP, Frozen, Steps
from sqlobod.sources.tables import is_query, name_parts

# dbt's own expressions go in only after all that looks like Jinja in the SQL has been escaped.
_START, _END = "\ue000", "\ue001"
_NAME = r"""\s*(?:'[\w.]+'|"[\w.]+")\s*"""


def dbt_files(frozen: Frozen, given: str | None) -> dict[str, str]:
    name, rows = dbt_name(frozen), upstream(frozen, given)

    counting, judging = frozen.steps(), frozen.steps()
    frozen.count(counting, rows)
    seed = judging.step("export/dbt_seed", seed=_ref(f"{name}_decisions"), columns=DECISIONS)
    frozen.judge(judging, _ref(f"{name}_baseline"), seed)
    queries = {
        "baseline": _chain(counting),
        "cells": _chain(judging),
        **frozen.readable(_ref(f"{name}_cells")),
        "checked": frozen.dialect.render("statements/all_rows", source=rows),
        "test": frozen.flagged(_jinja("model"), None, _jinja("cells")),
    }

    file = partial(dbt_file, frozen)
    escaped = {part: _escaped(query) for part, query in queries.items()}
    where = frozen.where and json.dumps(frozen.where)
    return {
        f"tests/generic/sqlobod_{name}.sql": file("dbt_test", query=escaped.pop("test")),
        **{
            f"models/{name}/{name}_{part}.sql": file("dbt_model", part=part, query=query)
            for part, query in escaped.items()
        },
        f"models/{name}/{name}.yml": file("dbt_properties", where=where),
        f"seeds/{name}/{name}_decisions.csv": _seed(frozen),
        f"seeds/{name}/{name}_decisions.yml": file("dbt_seed_properties", columns=DECISIONS),
    }


def dbt_name(frozen: Frozen) -> str:
    return re.sub(r"\W", "_", name_parts(frozen.name)[-1], flags=re.ASCII).lower()


def dbt_file(frozen: Frozen, template: str, **context: object) -> str:
    context |= {"stamp": STAMP, "name": dbt_name(frozen), "model": frozen.model}
    return frozen.dialect.render(f"export/{template}", **context) + "\n"


def upstream(frozen: Frozen, given: str | None) -> str:
    """dbt's expression for the rows to check."""
    kind, *names = _upstream(frozen, given)
    return _jinja(f"{kind}({', '.join(map(repr, names))})")


def _upstream(frozen: Frozen, given: str | None) -> list[str]:
    """["ref", model] or ["source", source, table]."""
    if given is None and frozen.source and not is_query(frozen.source):
        return ["ref", name_parts(frozen.source)[-1]]
    if re.fullmatch(r"\w+", given or ""):
        return ["ref", str(given)]
    if re.fullmatch(rf"ref\({_NAME}(,{_NAME})?\)|source\({_NAME},{_NAME}\)", given or ""):
        return re.findall(r"[\w.]+", str(given))
    raise SqlobodError("For dbt, give source as ref('MODEL') or source('SOURCE', 'TABLE').")


def _seed(frozen: Frozen) -> str:
    """Texts stand in brackets, or dbt would read '' and 'null' as missing.

    Single quotes would not do: DuckDB guesses that they are the file's own, and takes them off.
    """
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    writer.writerow([*DECISIONS, "reason"])
    for row in decision_rows(frozen.model):
        values = (*row, frozen.model.decisions[row[0]].reason)
        writer.writerow(f"[{value}]" if isinstance(value, str) else value for value in values)
    return text.getvalue()


def _chain(steps: Steps) -> str:
    return steps.render("export/chain", steps=steps.queries)


def _jinja(expression: str) -> str:
    return f"{_START}{expression}{_END}"


def _ref(name: str) -> str:
    return _jinja(f"ref({name!r})")


def _escaped(query: str) -> str:
    text = re.sub(r"\{(?=[{%#\ue000])", "{{ '{' }}", query)
    return re.sub(rf"{_START}([\w.(), ']+){_END}", r"{{ \1 }}", text)
