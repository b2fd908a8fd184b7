{% set title = "SQLite" %}
{% set syntax = "sqlite" %}
{% set tested = "3\\.(39|[4-9]\\d)" %}
{% set temporary_tables = true %}
{% set judges = false %} {# it would join the cells in nested loops #}
{% set transactional = true %}
{% set cancel_rolls_back = true %}
{% set binds_in_bulk = true %}
{% set joins_by_index = true %}
{% set snapshot = ["SAVEPOINT sqlobod"] %} {# Python's driver begins no transaction for a SELECT #}
{% set max_unions = 200 %}
{% set types = dict(sql.types, text="TEXT", label="TEXT", other="TEXT", float="REAL") %}

{# Any column can hold any value here, so any number or date can be odd. #}
{% set odd_kinds = sql.odd_kinds + ["integer", "date", "timestamp", "zoned timestamp"] %}
{% set standard_is_odd = sql.is_odd %}
{% set iso_date = "'[0-9][0-9][0-9][0-9]-[0-9][0-9]-[0-9][0-9]*'" %}

{% macro values(schema, rows) %}(VALUES
{{ sql.tuples(rows) }}    ) AS literal_rows
{%- endmacro %}
{# Only a grouped subquery gets an automatic index. #}
{% macro lookup_rows(schema, rows) %}{{ sql.literal_rows(schema, rows) }} GROUP BY {{ sql.numbered(schema) }}{% endmacro %}
{% macro typed(text, kind) %}{{ sql.string(text) }}{% endmacro %}
{% macro exact(x, kind) %}({{ sql.text(x) }} COLLATE BINARY){% endmacro %}
{# GLOB cannot repeat a class, so `any_numbers` first makes each number one 9. Each REPLACE nests,
   and the parser's stack is short, so that takes two steps. #}
{% macro _replaced(x, texts) %}{{ "REPLACE(" * texts | length }}{{ x }}{% for text in texts %}, '{{ text }}', '9'){% endfor %}{% endmacro %}
{% macro _globs(x, pattern) %}({% for glob in pattern.globs %}{{ x }} GLOB {{ sql.string(glob) }}{{ " OR " if not loop.last }}{% endfor %}){% endmacro %}
{% macro matches(x, pattern) -%}
    {%- if pattern.any_numbers -%}
    (WITH nines(t) AS (SELECT {{ _replaced(x, "012345678") }}),
                runs(t) AS (SELECT {{ _replaced("t", ["9" * 8, "9999", "99", "99", "99"]) }} FROM nines),
                numbers(t) AS (SELECT {{ _replaced("t", ["9,9", "9,9", "9,9", "9.9", "9.9", "9.9"]) }} FROM runs)
                SELECT {{ _globs("t", pattern) }} FROM numbers)
    {%- else %}{{ _globs(x, pattern) }}{% endif %}
{%- endmacro %}
{% macro is_odd(x, kind) -%}
    {%- if kind in ("date", "timestamp", "zoned timestamp") -%}
    ({{ x }} NOT GLOB {{ iso_date }} OR julianday({{ x }}) IS NULL)
    {%- else %}(typeof({{ x }}) IN ('text', 'blob') OR {{ standard_is_odd(x, kind) }}){% endif %}
{%- endmacro %}
{% macro odd_text(x, kind) %}CASE {{ x }} WHEN 9e999 THEN 'inf' WHEN -9e999 THEN '-inf' ELSE {{ sql.text(x) }} END{% endmacro %}
{% macro days(x) %}(julianday({{ x }}) - 2440587.5){% endmacro %}
{% macro microseconds(x, kind) %}(strftime('%s', {{ x }}) * 1000000 + substr(strftime('%f', {{ x }}), 4) * 1000){% endmacro %}
{# This is Python's: see database/drivers.py. #}
{% macro digest(x) %}sqlobod_digest({{ x }}){% endmacro %}
{% macro same(a, b, filler) %}{{ a }} IS {{ b }}{% endmacro %}

{# A function takes at most 127 arguments; a SELECT has fewer joins than that. #}
{% macro greatest(terms) %}MAX({{ terms | join(", ") }}){% endmacro %}
{% macro least(terms) %}MIN({{ terms | join(", ") }}){% endmacro %}
{% macro plan(source) %}EXPLAIN QUERY PLAN SELECT * FROM {{ source }}{% endmacro %}
{% set costly = "(?s)(SCAN|SEARCH).*(SCAN|SEARCH)|TEMP B-TREE" %}
{% macro fence() %}LIMIT -1 OFFSET 0{% endmacro %}

{% macro date_text(days) %}date({{ days }} + 2440587.5){% endmacro %}
{% macro timestamp_text(microseconds) -%}
    rtrim(rtrim(strftime('%Y-%m-%d %H:%M:%f', {{ microseconds }} / 1e6, 'unixepoch'), '0'), '.')
{%- endmacro %}

{% macro index(table, name, columns) %}CREATE INDEX {{ name }} ON {{ table }} ({{ columns | join(", ") }}){% endmacro %}
{% macro files() %}PRAGMA database_list{% endmacro %}
{% set file_endings = ["", "-wal", "-journal"] %}
{% macro version() %}SELECT sqlite_version(){% endmacro %}
{% macro table_names() -%}
SELECT name FROM sqlite_master WHERE type IN ('table', 'view')
UNION ALL
SELECT name FROM sqlite_temp_master WHERE type IN ('table', 'view')
{%- endmacro %}

{# Values have types and columns do not, so a column's type is that of most of its first values. #}
{% macro describe(source, fields) -%}
SELECT
{% for name in fields | map("first") %}
    {% set x = sql.quote(name) %}
    (
        SELECT CASE
            WHEN COUNT(*) = 0 THEN 'null'
            WHEN AVG(typeof(x) = 'blob') > 0.5 THEN 'blob'
            WHEN AVG(typeof(x) IN ('integer', 'real')) > 0.5
                THEN CASE MAX(typeof(x) = 'real') WHEN 1 THEN 'double' ELSE 'bigint' END
            WHEN AVG(x GLOB {{ iso_date }} AND julianday(x) IS NOT NULL) > 0.9
                THEN CASE WHEN MAX(length(x)) > 10 THEN 'timestamp' ELSE 'date' END
            ELSE 'text'
        END
        FROM (SELECT x FROM (SELECT {{ x }} AS x FROM {{ source }}) WHERE x IS NOT NULL LIMIT 1000)
    ){{ "," if not loop.last }}
{% endfor %}
{%- endmacro %}
{% macro short_float(x) %}{{ x }}{% endmacro %} {# every float has 8 bytes #}
