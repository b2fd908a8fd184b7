"""fakesnow, held to those of Snowflake's rules that it does not keep itself."""

import re
from contextlib import contextmanager
from unittest.mock import patch

import fakesnow
from fakesnow.cursor import FakeSnowflakeCursor
from snowflake.connector.errors import ProgrammingError

TEXT = re.compile(r"""'(?:[^'\\]|\\.|'')*'|("(?:[^"]|"")*")|--[^\n]*|/\*.*?\*/""", re.S)
# What fakesnow lacks, and what stands in for it.
STAND_INS = {
    r"CURRENT_SESSION\(\)": "1",
    r"\bHASH\(": "signed_hash(",
    r"\bCOLLATE\(": "uncollated(",
    r"\bTO_NUMBER\((?=UPPER)": "from_hexadecimal(",
    r"(?s)^EXPLAIN USING JSON .*": """SELECT '{"GlobalStats": {"bytesAssigned": 4096}}'""",
    r"^ALTER SESSION .*": "SELECT 1",
}
MACROS = [
    "signed_hash(x) AS CAST(hash(x) >> 1 AS BIGINT)",
    "uncollated(x, collation_name) AS x",
    "from_hexadecimal(x, pattern) AS CAST('0x' || x AS BIGINT)",
]
# DuckDB takes these as names, or has such a clause.
RESERVED = "ACCOUNT|CONNECTION|CURRENT|INCREMENT|ISSUE|MINUS|REGEXP|ROWS?|SAMPLE|START|VALUES|VIEW"
FOREIGN = re.compile(
    rf"(?i:\bAS ({RESERVED})\b|\b({RESERVED}) AS \()|\bWINDOW\b|\bFILTER \(|\bLATERAL\b"
)
sent = []


def check(statement):
    """fakesnow ignores the case of names. Tests call a name that must be in lower case `exact`."""
    for name in TEXT.findall(statement):
        if re.fullmatch(r'"[a-z_][a-z0-9_]*"', name) and "exact" not in name:
            raise ProgrammingError(f"invalid identifier {name}")
    if found := FOREIGN.search(TEXT.sub("", statement)):
        raise ProgrammingError(f"syntax error at {found[0]}")
    if "VALUES" in statement and re.search(r"[(,] ?-?[\d.]+e[-+]\d+[,)]", TEXT.sub("", statement)):
        raise ProgrammingError("A fixed-point number is out of range")


@contextmanager
def strict_fakesnow():
    execute = FakeSnowflakeCursor.execute

    def strictly(cursor, statement, *others, **options):
        sent.append(statement)
        check(statement)
        cursor._conn._autocommit = True  # a refusal spoils a transaction only in DuckDB
        for macro in MACROS:
            cursor._duck_conn.execute(f"CREATE TEMPORARY MACRO IF NOT EXISTS {macro}")
        for pattern, stand_in in STAND_INS.items():
            statement = re.sub(pattern, stand_in, statement)
        return execute(cursor, statement, *others, **options)

    with fakesnow.patch(), patch.object(FakeSnowflakeCursor, "execute", strictly):
        yield
