"""Other detectors. Each gives its suspects: `row` (from 0), `column` or None, and `score`."""

import multiprocessing

import pandas as pd

import sqlobod

RIVAL_SECONDS = 90


def classic(path):
    rows = sqlobod.scan(path, method="classic").rows()
    return rows.assign(row=rows["row_number"] - 1)[["row", "column", "score"]]


def isolation_forest(path):
    from sklearn.ensemble import IsolationForest

    codes = pd.read_csv(path).apply(lambda column: pd.factorize(column, sort=True)[0])
    forest = IsolationForest(random_state=0).fit(codes)
    rows = pd.DataFrame({"row": codes.index, "column": None, "score": -forest.score_samples(codes)})
    return rows[forest.predict(codes) == -1]


def outlier_tree(path):
    from outliertree import OutlierTree

    frame = pd.read_csv(path)
    frame = frame.astype(dict.fromkeys(frame.select_dtypes(exclude="number"), "category"))
    found = OutlierTree().fit(frame, outliers_print=0, return_outliers=True)
    flagged = found[found["outlier_score"].notna()]
    columns = [value["column"] for value in flagged["suspicious_value"]]
    scores = 1 - flagged["outlier_score"].astype(float)
    return pd.DataFrame({"row": flagged.index, "column": columns, "score": scores})


RIVALS = {"classic": classic, "IsolationForest": isolation_forest, "OutlierTree": outlier_tree}


def run(name, path):
    """A rival's suspects. One that is too slow raises TimeoutError."""
    with multiprocessing.get_context("spawn").Pool(1) as pool:
        try:
            return pool.apply_async(RIVALS[name], [path]).get(RIVAL_SECONDS)
        except multiprocessing.TimeoutError:
            raise TimeoutError(f"over {RIVAL_SECONDS} s") from None
