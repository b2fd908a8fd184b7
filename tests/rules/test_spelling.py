"""Misspelt and garbled text is found, and a value that is merely rare is not."""

from collections import Counter

import numpy as np
import pytest
from one_column import checked, found, mistyped, scan, words

from sqlobod.rules.spelling.wrong import misspellings

CITIES = {"Lyon": 300, "Paris": 300, "Besançon": 200, "Saint-Malo": 100, "Москва": 100}


def mends(counts):
    return {text: slip.right for text, slip in misspellings(counts).items()}


def test_each_way_to_misspell_is_one_finding_with_the_right_value(db):
    wrong = {
        "Lyonn": "Lyon",
        "LYON": "Lyon",
        "Paris ": "Paris",
        "Besancon": "Besançon",
        "BesanÃ§on": "Besançon",
        "Saint Malo": "Saint-Malo",
        "Мсоква": "Москва",
    }
    result = scan(CITIES | dict.fromkeys(wrong, 1) | {"Lyonn": 12, "Metz": 1, None: 200}, db)
    assert found(result, "misspelling") == wrong
    assert len(result.rows()) == 18
    sentences = set(result.findings["explanation"])
    assert any(each.startswith("12 rows have x 'Lyonn'; 300 have 'Lyon'.") for each in sentences)
    assert any("which is 'Besançon' in the wrong encoding" in each for each in sentences)


def test_new_rows_are_judged_by_sql_alone(db):
    new = ["Lyon", "LYON ", "saint-malo", "Lyonn", "Hamburg", "MÃ¼nchen", "Ni\x19ce", "SÃO PAULO"]
    result = checked(db, CITIES | {"Lyonn": 1}, new)
    assert found(result, "misspelling") == {
        "LYON ": "Lyon",
        "saint-malo": "Saint-Malo",
        "Lyonn": "Lyon",
        "MÃ¼nchen": None,
        "Ni\x19ce": None,
    }


def test_a_misspelling_that_the_sample_lacks_is_found():
    result = scan({"consumer": 16_000, "business": 3000, "busines": 1}, sample_size=1000)
    assert found(result, "misspelling") == {"busines": "business"}


def test_garbled_text_is_found_among_values_that_never_repeat(db):
    names = [*words(300, seed=0), "Zoë", "Åsa", "RenÃ©e", "D\ufffdrte"]
    assert found(scan(names, db), "misspelling") == {"RenÃ©e": "Renée", "D\ufffdrte": None}


def test_misspellings_of_a_constant_are_found():
    unit, wrong = "percent of children", ["percent of chldren", "percnet of children"]
    assert mends({unit: 997} | dict.fromkeys(wrong, 1)) == dict.fromkeys(wrong, unit)


def test_spaces_at_the_end_are_wrong_even_where_they_are_commoner():
    assert mends({"Male ": 400, "Male": 300, "Female": 700}) == {"Male ": "Male"}


def test_a_slip_between_two_values_names_neither():
    assert mends({"Hallen": 900, "Hollen": 900, "Hlalen": 1, "Hllen": 1})["Hllen"] is None


@pytest.mark.parametrize(
    "counts",
    [
        {"R4": 5000, "R5": 3000, "R7": 4},
        {"Jul 25 2002": 1, "Jul 26 2002": 9},
        {"J & B ELECTRIC": 1, "J & S ELECTRIC": 20},
        {"Class I": 900, "Class II": 5},
        {"Iran": 500, "Iraq": 3, "Australia": 500, "Austria": 3},
        {"married": 900, "unmarried": 10, "Male": 5000, "Female": 20},
        {"delivered": 997, "refunded": 2, "lost": 1},
        {"A": 900, "A+": 9, "A-": 9, "A*": 3, "C": 500, "C++": 4, "C#": 4},
        {"15 kg": 900, "1.5 kg": 3, "-15 kg": 2, "<5": 300, ">5": 3},
        {f"store {n}": 5000 // n for n in range(1, 2000)},
    ],
)
def test_rare_values_are_no_misspellings(counts):
    assert mends(counts) == {}


@pytest.mark.parametrize("seed", range(3))
def test_names_that_lie_near_each_other_by_chance_are_no_misspellings(seed):
    names = words(3000, seed, syllables=(2, 4))
    counts = {name: 1 + 60 // (1 + rank // 5) for rank, name in enumerate(names)}
    assert mends(counts | {"Walker": 30, "Alker": 1}) == {}


@pytest.mark.parametrize("rate", [0.002, 0.03, 0.2])
@pytest.mark.parametrize("seed", range(3))
def test_slips_are_mended_at_any_rate(seed, rate):
    random, names = np.random.default_rng(seed), words(40, seed, syllables=(3, 6))
    clean = random.choice(names, 10_000).tolist()
    dirty = [mistyped(name, random) if random.random() < rate else name for name in clean]
    mended = mends(Counter(dirty))
    slips = [(wrong, right) for wrong, right in zip(dirty, clean, strict=True) if wrong != right]
    assert not mended.keys() & set(names)
    assert np.mean([mended.get(wrong) == right for wrong, right in slips]) >= 0.95


def test_the_order_of_the_values_does_not_matter():
    counts = CITIES | {"lyon": 3, "LYON": 3, "Pariss": 2, "Prais": 1}
    assert misspellings(counts) == misspellings(dict(reversed(counts.items())))
