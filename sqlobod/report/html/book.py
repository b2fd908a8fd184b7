"""One report for many tables: a summary, and each table's page inside it."""

from datetime import date
from pathlib import PurePath
from typing import TYPE_CHECKING

import tomlkit

from sqlobod.decision import folded
from sqlobod.report.html import packing, render
from sqlobod.report.html.page import asset, page
from sqlobod.report.masking import Mask

if TYPE_CHECKING:
    from sqlobod.report.many import Results


def book(results: "Results", masked: list[str], example_rows: int) -> str:
    """A column that is masked is so in every table, and in those that refer to it."""
    columns = {name: result.outcome.origin.columns for name, result in results.items()}
    Mask(masked, (each for own in columns.values() for each in own))  # some table has each
    hidden = {name: set(map(folded, masked)) for name in results}
    for link in results.reference_records():
        pairs = zip(link["columns"], link["key"], strict=True)
        hidden[link["table"]] |= {
            folded(own) for own, key in pairs if folded(key) in map(folded, masked)
        }
    lines, pages, library = [], [], ""
    for line in results.lines:
        name, outcome = line["table"], results[line["table"]].outcome
        mask = Mask([each for each in columns[name] if folded(each) in hidden[name]], columns[name])
        heading = f"tables.{tomlkit.key(name).as_string()}.decisions"
        text = page(outcome, results[name].notices, mask, example_rows, heading)
        if len(text) > len(script := packing.plotting_library()) and script in text:
            text, library = text.replace(script, "", 1), script  # once is enough
        pages.append(packing.packed(text.encode(errors="replace").decode()))
        worst = (mask.explain(*each) for each in outcome.findings(1))
        lines.append(line | {"worst": next(worst, "")})
    return render(
        "book.html",
        title=PurePath(results.title).name or results.title,
        results=results,
        today=date.today(),
        lines=lines,
        is_masked=bool(masked),
        data=packing.as_json(pages),
        library=library,
        style=asset("page.css"),
        script="\n".join(map(asset, ("dom.js", "book.js"))),
    )
