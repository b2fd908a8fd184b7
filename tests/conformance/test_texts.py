"""Each engine's patterns and letter case give DuckDB's answer."""

import pandas as pd
from agreement import assert_agree, fitting
from databases import with_ids

SIZE = 120
WRONG = {
    "city": ["LYON ", "BesanÃ§on", "Ly\x19on", "Ly\x85n", "N/A"],
    "code": ["kit[0001]", "KIT[001]", "KIT[0001", "KÏT[0001]", "KIT.0001."],
    "price": ["$1o.5 net", "$1.5 nett", "1.5 net", "$ net", "$1.5 NET"],
    "mail": ["ann.example.com", "?", "RenÃ©e@example.com", "d\ufffdrte@example.com", " "],
}
RIGHT = {"city": "SÃO PAULO", "code": "ABC[9999]", "price": "$1,200,000.25 net", "mail": "É@x"}


def test_spelling_format_and_placeholder_in_new_rows(engine, reference, name):
    fitted = pd.DataFrame(
        {
            "city": ["Lyon", "Paris", "Besançon"] * (SIZE // 3),
            "code": [f"KIT[{n:04d}]" for n in range(SIZE)],
            "price": [f"${n * 7.5} net" for n in range(SIZE)],
            "mail": [f"user{n}@example.com" for n in range(SIZE)],
        }
    )
    wrong = [RIGHT | {column: text} for column, texts in WRONG.items() for text in texts]
    new = with_ids(pd.DataFrame([RIGHT, *wrong]))
    job = fitting(name, with_ids(fitted), new, without=["combination", "unique"])
    predicted, *_ = assert_agree(job, engine, reference)
    assert predicted["label"].tolist() == [1] + [-1] * len(wrong)
