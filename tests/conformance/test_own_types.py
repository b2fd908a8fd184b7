"""Each engine's own types are compared by value, or left out with a reason."""

import pytest
from databases import B, table_of

import sqlobod

UUIDS = [f"'{digit * 8}-0000-0000-0000-000000000000'" for digit in "12"]
TIMES = ["'2024-03-31 12:00:00.25'", "'2024-03-31 12:00:00.250001'"]
INSTANTS = [f"{time[:-1]}+00:00'" for time in TIMES]
NOON, NOON_UTC = "2024-03-31 12:00:00.25", "2024-03-31 12:00:00.25 UTC"

# A type, two values of it, and how a finding shows the first; None if the type is left out.
MYSQL = [
    ("VARCHAR(9) CHARACTER SET latin1", "'é'", "'E'", "é"),
    ("CHAR(3)", "'a'", "'A'", "a"),
    ("ENUM('x', 'y')", "'x'", "'y'", "x"),
    ("BOOLEAN", "true", "false", "1"),
    ("BIGINT UNSIGNED", 2**64 - 1, 2**64 - 2, str(2**64 - 1)),
    ("FLOAT", 0.1, 0.2, "0.1"),
    ("FLOAT", 1.0000001, 1, "1.0000001"),
    ("DECIMAL(20, 2)", "1234567890123456.10", "1234567890123456.11", "1234567890123456.1"),
    ("DATETIME(6)", *TIMES, NOON),
    ("TIMESTAMP(6) NULL", *TIMES, NOON_UTC),
    ("TIME", "'12:00:00'", "'13:00:00'", "12:00:00"),
    ("YEAR", 2001, 2002, "2001"),
    ("BLOB", "'a'", "'b'", None),
    ("VARBINARY(9)", "'a'", "'b'", None),
    ("BIT(2)", 1, 2, None),
]
SHARED = [
    ("CHAR(2)", "'ab'", "'AB'", "ab"),
    ("BOOLEAN", "true", "false", "true"),
    ("SMALLINT", 100, 101, "100"),
    ("INTEGER", 100, 101, "100"),
    ("BIGINT", 2**63 - 1, 2**63 - 2, str(2**63 - 1)),
    ("REAL", 0.1, 0.2, "0.1"),
    ("DOUBLE PRECISION", "'NaN'", "'Infinity'", "NaN"),
    ("DOUBLE PRECISION", "'-Infinity'", "'Infinity'", "-inf"),
    ("DECIMAL(38, 30)", 1.5, 2.5, "1.5"),
    ("DATE", "'2024-03-31'", "'infinity'", "2024-03-31"),
    ("DATE", "'infinity'", "'-infinity'", "infinity"),
    ("TIME", "'12:00:00'", "'13:00:00'", "12:00:00"),
    ("TIMESTAMP", *TIMES, NOON),
    ("TIMESTAMPTZ", *INSTANTS, NOON_UTC),
    ("UUID", *UUIDS, UUIDS[0][1:-1]),
    ("mood", "'glad'", "'sad'", "glad"),
    ("TIMETZ", "'12:00:00+01'", "'13:00:00+01'", None),
    ("INTERVAL", "'1 day'", "'2 days'", None),
    ("BYTEA", "'a'", "'b'", None),
    ("BIT", "'1'", "'0'", None),
    ("JSON", "'[1]'", "'[2]'", None),
    ("INTEGER[]", "ARRAY[1]", "ARRAY[2]", None),
]
OWN = {
    "duckdb": ["CREATE TYPE mood AS ENUM ('glad', 'sad')"],
    "postgresql": [
        "CREATE TYPE mood AS ENUM ('glad', 'sad')",
        "CREATE DOMAIN age AS INTEGER",
        "CREATE TYPE pair AS (a INTEGER, b INTEGER)",
        "CREATE EXTENSION citext",
        "CREATE COLLATION blind"
        " (provider = icu, locale = 'und-u-ks-level1', deterministic = false)",
    ],
}
TYPES = {
    "duckdb": [
        *SHARED,
        ("VARCHAR COLLATE NOCASE", "'a'", "'A'", "a"),
        *((each, 100, 101, "100") for each in ("TINYINT", "UTINYINT", "USMALLINT", "UINTEGER")),
        ("UBIGINT", 2**64 - 1, 2**64 - 2, str(2**64 - 1)),
        ("HUGEINT", 2**100, 2**100 + 1, str(2**100)),
        ("UHUGEINT", 2**100, 2**100 + 1, str(2**100)),
        ("TIMESTAMP_S", "'2024-03-31 12:00:01'", "'2024-03-31 12:00:02'", "2024-03-31 12:00:01"),
        ("TIMESTAMP_MS", TIMES[0], "'2024-03-31 12:00:00.251'", NOON),
        ("TIMESTAMP_NS", *TIMES, NOON),
        ("TIME_NS", "'12:00:00'", "'13:00:00'", None),
        ("BIGNUM", 1, 2, None),
        ("INTEGER[1]", "[1]", "[2]", None),
        ("STRUCT(a INTEGER)", "{'a': 1}", "{'a': 2}", None),
        ("MAP(INTEGER, INTEGER)", "MAP {1: 1}", "MAP {1: 2}", None),
        ("UNION(a INTEGER)", 1, 2, None),
        ("VARIANT", 1, 2, None),
        ("GEOMETRY", "'POINT (1 1)'", "'POINT (1 2)'", None),
    ],
    "postgresql": [
        *SHARED,
        ("TEXT COLLATE blind", "'a'", "'A'", "a"),
        *((each, "'a'", "'A'", "a") for each in ("VARCHAR(3)", "CITEXT", "NAME")),
        ("NUMERIC", "'NaN'", "1e400", "NaN"),
        ("age", 100, 101, "100"),
        ("INET", "'192.0.2.1/24'", "'192.0.2.2/24'", "192.0.2.1/24"),
        ("CIDR", "'192.0.2.0/24'", "'192.0.2.0/25'", "192.0.2.0/24"),
        ("MACADDR", "'08:00:2b:01:02:03'", "'08:00:2b:01:02:04'", "08:00:2b:01:02:03"),
        ("MACADDR8", "'08002b0102030405'", "'08002b0102030406'", "08:00:2b:01:02:03:04:05"),
        ("MONEY", "'1.50'", "'1'", "1.5"),
        *((each, "'1'", "'0'", None) for each in ("OID", "VARBIT", "JSONB", '"char"')),
        *((each, "'a'", "'b'", None) for each in ("XML", "TSVECTOR", "TSQUERY")),
        *((each, "'(1,1)'", "'(1,2)'", None) for each in ("POINT", "pair")),
        *((each, "'(0,0),(1,1)'", "'(0,0),(1,2)'", None) for each in ("BOX", "LSEG", "LINE")),
        *((each, "'(0,0),(1,1)'", "'(0,0),(1,2)'", None) for each in ("PATH", "POLYGON")),
        ("CIRCLE", "'<(0,0),1>'", "'<(0,0),2>'", None),
        ("INT4RANGE", "'[1,2)'", "'[1,3)'", None),
        ("INT4MULTIRANGE", "'{[1,2)}'", "'{[1,3)}'", None),
        ("PG_LSN", "'0/1'", "'0/2'", None),
    ],
    "mysql": [*MYSQL, ("JSON", "'[1]'", "'[2]'", None)],
    "mariadb": [*MYSQL, ("DATE", "'0000-00-00'", "'2024-01-01'", "0000-00-00")],
    "clickhouse": [
        ("String", "'a'", "'A'", "a"),
        ("LowCardinality(Nullable(String))", "'a'", "'A'", "a"),
        ("FixedString(2)", "'ab'", "'cd'", "ab"),
        ("Enum8('x' = 1, 'y' = 2)", "'x'", "'y'", "x"),
        ("Bool", "true", "false", "true"),
        ("UInt8", 200, 201, "200"),
        ("UInt64", 2**64 - 1, 2**64 - 2, str(2**64 - 1)),
        ("Float32", 0.1, 0.2, "0.1"),
        ("Float64", "nan", "inf", "NaN"),
        ("Float64", "-inf", "inf", "-inf"),
        ("Decimal(38, 30)", "'1.5'", "'2.5'", "1.5"),
        ("Date", "'2024-03-31'", "'2024-04-01'", "2024-03-31"),
        ("DateTime('Asia/Tokyo')", 1711886400, 1711886401, "2024-03-31 12:00:00 UTC"),
        ("DateTime64(6, 'UTC')", *TIMES, NOON_UTC),
        ("UUID", *UUIDS, UUIDS[0][1:-1]),
        ("Array(Int8)", "[1]", "[2]", None),
    ],
    "trino": [
        ("CHAR(2)", "'ab'", "'AB'", "ab"),
        ("BOOLEAN", "true", "false", "true"),
        ("TINYINT", 100, 101, "100"),
        ("REAL", 0.1, 0.2, "0.1"),
        ("DOUBLE", "nan()", "infinity()", "NaN"),
        ("DOUBLE", "-infinity()", "infinity()", "-inf"),
        ("DECIMAL(38, 30)", 1.5, 2.5, "1.5"),
        ("TIMESTAMP(9)", *TIMES, NOON),
        ("TIMESTAMP(6) WITH TIME ZONE", "'2024-03-31 21:00:00.25+09:00'", INSTANTS[1], NOON_UTC),
        ("UUID", *UUIDS, UUIDS[0][1:-1]),
        ("VARBINARY", "'a'", "'b'", None),
        ("ARRAY(INTEGER)", "ARRAY[1]", "ARRAY[2]", None),
    ],
    "spark": [
        ("STRING COLLATE UTF8_LCASE", "'a'", "'A'", "a"),
        ("VARCHAR(3)", "'a'", "'A'", "a"),
        ("BOOLEAN", "true", "false", "true"),
        ("INT", 100, 101, "100"),
        ("FLOAT", 0.1, 0.2, "0.1"),
        ("DOUBLE", "double('nan')", "double('inf')", "NaN"),
        ("DOUBLE", "double('-inf')", "double('inf')", "-inf"),
        ("DECIMAL(38, 30)", 1.5, 2.5, "1.5"),
        ("TIMESTAMP_NTZ", *TIMES, NOON),
        ("TIMESTAMP", *INSTANTS, NOON_UTC),
        ("BINARY", "X'01'", "X'02'", None),
        ("ARRAY<INT>", "array(1)", "array(2)", None),
    ],
}
TOKYO = {
    **dict.fromkeys(("duckdb", "postgresql", "trino", "spark"), "SET TIME ZONE 'Asia/Tokyo'"),
    **dict.fromkeys(("mysql", "mariadb"), "SET time_zone = '+09:00'"),
    "clickhouse": "SET session_timezone = 'Asia/Tokyo'",
}


def cast(engine, value, declared):
    if engine.name in ("mysql", "mariadb"):  # they cast to few types, but convert on INSERT
        return value
    return f"CAST({value} AS {declared.split(' COLLATE')[0]})"


@pytest.mark.only(*TYPES)
def test_every_type_is_used_or_left_out_and_can_be_a_key(engine, name):
    types = {f"c{place}": each for place, each in enumerate(TYPES[engine.name])}
    engine.put(f"{name}_plain", table_of(B | {("corp", "mass"): 1}))
    columns = ", ".join(f"{column} {declared}" for column, (declared, *_) in types.items())
    values = ", ".join(
        f"CASE WHEN segment = 'mass' THEN {cast(engine, a, declared)} "
        f"ELSE {cast(engine, b, declared)} END"
        for declared, a, b, _ in types.values()
    )
    options = "ENGINE = Memory" if engine.name == "clickhouse" else ""
    engine.run(
        *OWN.get(engine.name, ()),
        f"CREATE TABLE {name} (id BIGINT, kind VARCHAR(9), {columns}) {options}",
        f"INSERT INTO {name} SELECT id, kind, {values} FROM {name}_plain",
    )
    shown = {column: text for column, (*_, text) in types.items() if text}
    pairs = [("kind", column) for column in shown]
    key = ["id", *(column for column in types if "UNION" not in types[column][0])]  # not in pandas
    model = sqlobod.fit(name, engine.db, name, key=key, combinations=pairs)
    assert dict(model.outliers[["column_2", "value_2"]].values) == shown
    assert {columns[0] for columns in model.skipped["columns"]} == set(types) - set(shown)
    assert model.skipped["reason"].str.contains("cannot be compared by value").all()
    assert set(model.check(name).rows()["id"]) == {1001}
    with engine.after(TOKYO[engine.name]) as elsewhere:
        assert set(sqlobod.load(name, elsewhere).check(name, key="id").rows()["id"]) == {1001}
    assert 1001 in set(sqlobod.scan(name, engine.db, key="id").rows()["id"])
