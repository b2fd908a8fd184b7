"""How a scan is scored against what is known to be wrong. Each measure gives a `Score`."""

from dataclasses import dataclass, field

import numpy as np
import pandas as pd
from sklearn.metrics import average_precision_score

import sqlobod
from sqlobod.pipeline.repair import LEAST_SCORE

CELL = ["row", "column"]
# In an audit's list, any cell of the row stands for an error of these kinds.
OF_A_ROW = ["order", "year", "contradiction", "shifted", "duplicate"]
FIRST_SCREEN = 10


@dataclass
class Score:
    figures: dict
    # Cells, each with its `column`, `kind` and what else shows it.
    details: dict[str, pd.DataFrame] = field(default_factory=dict)


@dataclass
class Part:
    """A share that is summed over tables, not averaged."""

    some: int
    of: int

    def __add__(self, other):
        return Part(self.some + other.some, self.of + other.of)

    def __str__(self):
        return f"{self.some / self.of:.3f} of {self.of}" if self.of else "-"


def scan(source, db=None, key=None):
    """The suspect cells, each with its `row` and its finding's `kind`; and the findings."""
    result = sqlobod.scan(source, db, **({"key": key} if key else {}))
    rows, findings = result.rows(), result.findings
    rows["row"] = rows[key] if key else rows["row_number"] - 1
    rows["kind"] = rows["finding_id"].map(dict(zip(findings["id"], findings["kind"], strict=True)))
    return rows, findings


def read_text(path):
    return pd.read_csv(path, dtype=str, keep_default_na=False)


def f1(hits, found, true):
    return 2 * hits / max(found + true, 1)


def same_value(texts, others):
    """Equal as text, or as numbers: 7 is 7.0."""
    numbers = [pd.to_numeric(each, errors="coerce").astype(float) for each in (texts, others)]
    return (texts == others) | np.isclose(*numbers, rtol=1e-9, atol=0)


def _cells(dirty, clean, rows, places):
    """These cells, as the dirty and the clean table have them."""
    texts = {"dirty": dirty.to_numpy()[rows, places], "clean": clean.to_numpy()[rows, places]}
    return pd.DataFrame({"row": rows, "column": dirty.columns[places]} | texts)


def _kind_of_error(cells):
    is_number = pd.to_numeric(cells["dirty"], errors="coerce").notna()
    return np.select([cells["dirty"] == "", is_number], ["emptied", "number"], "text")


def _among(cells, others, by=CELL):
    return pd.MultiIndex.from_frame(cells[by]).isin(pd.MultiIndex.from_frame(others[by]))


def against_clean(folder, suspects):
    """`folder` has dirty.csv and clean.csv. A cell is an error where their text differs."""
    dirty, clean = read_text(folder / "dirty.csv"), read_text(folder / "clean.csv")
    errors = _cells(dirty, clean, *np.nonzero(dirty.to_numpy() != clean.to_numpy()))
    suspects = suspects.drop_duplicates(CELL).reset_index(drop=True)
    found, real = _among(errors, suspects), _among(suspects, errors)
    wrong_rows, rows = set(errors["row"]), set(suspects["row"])
    hit_rows = wrong_rows & rows
    misnamed = set(errors["row"][~found]) | set(suspects["row"][~real])
    scores = suspects.groupby("row")["score"].max().reindex(dirty.index, fill_value=0)
    figures = {
        "cell F1": f1(found.sum(), len(suspects), len(errors)),
        "precision": real.sum() / max(len(suspects), 1),
        "recall": found.mean(),
        "row F1": f1(len(hit_rows), len(rows), len(wrong_rows)),
        "rows found": len(hit_rows) / len(wrong_rows),
        "right cell": len(hit_rows - misnamed) / max(len(hit_rows), 1),
        "AP": average_precision_score(dirty.index.isin(wrong_rows), scores),
        "others": len(rows - wrong_rows) / max(len(dirty) - len(wrong_rows), 1),
    }
    if "expected" not in suspects:
        return Score(figures)

    texts = _cells(dirty, clean, suspects["row"], dirty.columns.get_indexer(suspects["column"]))
    suspects = texts.assign(
        kind=suspects["kind"], expected=suspects["expected"].fillna(""), score=suspects["score"]
    )
    offered = suspects[suspects["expected"] != ""]
    right = same_value(offered["expected"], offered["clean"])
    figures["expected right"] = Part(right.sum(), len(offered))
    figures["as typed"] = Part((offered["expected"] == offered["clean"]).sum(), len(offered))
    mends = offered["score"] >= LEAST_SCORE  # as `sqlobod fix` has it
    figures["repair F1"] = f1((right & mends).sum(), mends.sum(), len(errors))
    details = {
        "missed": errors.assign(kind=_kind_of_error(errors))[~found],
        "false alarms": suspects[~real].drop(columns="clean"),
        "wrong expected": offered[~right],
    }
    return Score(figures, details)


def against_audit(listed, suspects, findings):
    """`listed` has the cells of real errors. Lines with one `error` number are one error."""
    listed = listed.assign(row=listed["row_number"].astype(int) - 1)
    of_a_row = listed["kind"].isin(OF_A_ROW)
    found = _among(listed, suspects) | (of_a_row & listed["row"].isin(suspects["row"]))
    found = found.groupby(listed["error"]).any()
    real = _among(suspects, listed) | suspects["row"].isin(listed["row"][of_a_row])
    real_share = real.groupby(suspects["finding_id"]).mean()
    findings = findings.assign(real=findings["id"].map(real_share) >= 0.5)
    first = findings.head(FIRST_SCREEN)
    figures = {
        "found": found.mean(),
        "first ten real": first["real"].sum() / max(len(first), 1),
        "errors found": Part(found.sum(), len(found)),
        "findings real": Part(findings["real"].sum(), len(findings)),
    }
    missed = listed[~listed["error"].map(found)].drop_duplicates("error")
    details = {
        "missed": missed[["column", "kind", "row", "value", "right_value"]],
        "findings not listed": findings[~findings["real"]][["column", "kind", "explanation"]],
    }
    return Score(figures, details)


def against_mistakes(made, suspects):
    """`made` has each mistake's `name`, `row` (its key), `column`, `clean` and `mendable`."""
    cells = made.merge(suspects.drop_duplicates(CELL), on=CELL, how="left")
    found = cells["finding_id"].notna()
    cells["expected"] = cells["expected"].fillna("").astype(str)
    right = same_value(cells["expected"], cells["clean"])
    others = suspects[~_among(suspects, made)]
    figures = {
        "found": Part(found.sum(), len(made)),
        "mended": Part((right & cells["mendable"]).sum(), cells["mendable"].sum()),
        "other rows": len(set(suspects["row"]) - set(made["row"])),
    }
    shown = cells.assign(kind=cells["name"])[["column", "kind", "row", "clean", "expected"]]
    details = {
        "missed": shown[~found],
        "wrong expected": shown[found & ~right & (cells["mendable"] | (cells["expected"] != ""))],
        "false alarms": others[["column", "kind", "row", "value", "expected"]],
    }
    return Score(figures, details)


def against_nothing(rows, suspects):
    """For a table of so many rows, none of them wrong."""
    flagged = suspects["row"].nunique()
    details = {"false alarms": suspects[["column", "kind", "row", "value", "expected"]]}
    return Score({"flagged rows": flagged, "others": flagged / rows}, details)
