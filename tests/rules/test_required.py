import numpy as np
import pytest
from numeric import cells, only, prices, scanned, table

ALONE = only("required")


def rentals(rows=3000):
    frame = table(
        rows,
        rooms=lambda random, n: random.choice(["one", "two", "three"], n),
        town=lambda random, n: random.choice(["Ash", "Elm", "Oak", "Yew"], n),
        rent=prices,
    )
    frame["rent"] *= frame["rooms"].map({"one": 1, "two": 2, "three": 4})
    return frame


def test_a_value_that_almost_no_other_row_lacks(db):
    frame = rentals()
    frame.loc[[5, 9], "town"] = None
    frame.loc[11, "rent"] = None
    result = scanned(frame, db, **ALONE)
    assert cells(result) == dict.fromkeys(
        [(5, "town"), (9, "town"), (11, "rent")], ("missing", None)
    )
    assert "2 rows have no town, though 99.9% have one." in set(result.findings["explanation"])


@pytest.mark.parametrize("share", [0.05, 0.3, 0.7])
def test_an_optional_column_lacks_nothing(share):
    frame = rentals()
    frame.loc[frame.sample(frac=share, random_state=0).index, "town"] = None
    assert cells(scanned(frame, **ALONE)) == {}


@pytest.mark.parametrize("share", [0.04, 0.2])
def test_values_lost_at_random_from_a_column_that_matters(share):
    frame = rentals()
    lost = frame.sample(frac=share, random_state=0).index
    frame.loc[lost, "rooms"] = None
    result = scanned(frame, **ALONE)
    assert set(cells(result)) == {(row, "rooms") for row in lost}
    assert len(result.findings) == 1


def test_gaps_with_a_reason_are_right():
    frame = rentals()
    frame.loc[(frame["town"] == "Ash") & (frame["id"] % 3 == 0), "rooms"] = None
    frame["state"] = np.where(frame["id"] < 12, "void", "let")
    frame.loc[:11, "rent"] = None
    assert cells(scanned(frame, **ALONE)) == {}


def test_a_few_gaps_among_another_columns_many_are_right():
    frame = rentals()
    frame.loc[:299, "rent"] = None
    frame.loc[:19, "town"] = None
    assert cells(scanned(frame, **ALONE)) == {}


def test_a_files_word_for_missing_in_a_measurement_is_no_finding(tmp_path):
    frame = rentals()
    frame.loc[frame.sample(frac=0.1, random_state=0).index, "rent"] = None
    frame.to_csv(tmp_path / "rents.csv", index=False, na_rep="NA")
    assert cells(scanned(tmp_path / "rents.csv")) == {}
