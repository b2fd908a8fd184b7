"""Misspelt and garbled text is found, and a value that is merely rare is not."""

from collections import Counter

import numpy as np
import pandas as pd
import pytest
from databases import table_of, with_ids
from one_column import checked, found, mistyped, scan, words

import sqlobod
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
        {"AA": 500, "Aa": 500},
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


def test_two_ways_that_are_as_common_are_both_reported_and_neither_is_named():
    assert mends({"Drake's": 2, "Drakes": 2, "Inn": 9}) == {"Drake's": None, "Drakes": None}


def test_one_code_in_place_of_another_in_value_after_value_is_meant():
    counts = {f"{state}_{n}": rows for n in words(20, 0) for state, rows in [("al", 40), ("ak", 1)]}
    assert mends(counts) == {}


@pytest.mark.parametrize(
    ("details", "wrong"), [((2001, "drama"), {"Blazde"}), ((1950, "war"), set())]
)
def test_a_look_alike_whose_rows_are_unlike_is_a_value_in_its_own_right(details, wrong):
    films = {(name, 1950 + n, ["war", "noir"][n % 2]): 60 for n, name in enumerate(words(30, 0))}
    films |= {("Blade", 2001, "drama"): 60, ("Blazde", *details): 1}
    result = sqlobod.scan(table_of(films, ["title", "year", "genre"]), key="id")
    assert set(found(result, "misspelling")) == wrong


@pytest.mark.parametrize(("rate", "wrong"), [(0.03, {"xl", "ax"}), (0, set())])
def test_short_codes_are_slips_only_in_a_table_that_is_full_of_slips(rate, wrong):
    random = np.random.default_rng(0)
    frame = pd.DataFrame({f"c{n}": random.choice(words(9, n, (3, 6)), 1000) for n in range(3)})
    frame = frame.map(lambda text: mistyped(text, random) if random.random() < rate else text)
    frame["state"] = ["al"] * 980 + ["xl", "ax"] * 10
    rows = sqlobod.scan(with_ids(frame), key="id").rows()
    assert set(rows.query("column == 'state'")["value"]) == wrong


def test_any_text_stays_text(db):
    usual = ["it's :x 5%\\ ${y} {{ z }}", 'a "quoted"\nline -- here', "[*?] ^$ /* a 😀 */"]
    wrong = {text.upper(): text for text in usual}
    result = checked(db, dict.fromkeys(usual, 50) | {usual[0] + " ": 1}, [*usual, *wrong])
    assert found(result, "misspelling") == wrong


def test_a_nul_character_is_garbled_text():
    assert set(found(scan(CITIES | {"Ly\0on": 1, "\0\0": 5}), "misspelling")) == {"Ly\0on", "\0\0"}
