{% set title = "PostgreSQL" %}
{% set syntax = "postgres" %}
{% set default_schema = "public" %}
{% set tested = "PostgreSQL 1[5-8]\\." %}
{% set temporary_tables = true %}
{% set transactional = true %}
{% set stores_in_place = true %}
{% set refills_in_place = true %}
{% set kinds = {"money": "decimal"} %}
{% set binds_in_bulk = true %}
{% set max_literals = 10000000 %}
{% set snapshot = ["SET TRANSACTION ISOLATION LEVEL REPEATABLE READ"] %}
{% set max_query_joins = 40 %} {# a view cannot turn JIT off, which takes 0.15 s for each join #}
{% set max_unions = 200 %}
{% set types = dict(sql.types, text='TEXT', decimal="NUMERIC") %}
{% set odd_kinds = sql.odd_kinds + ["date", "timestamp", "zoned timestamp"] %}
{% set standard_is_odd = sql.is_odd %}

{# E'' reads a backslash one way, whatever standard_conforming_strings says. #}
{% macro string(text) %}{{ "E" if "\\" in text }}'{{ text | replace("\\", "\\\\") | replace("'", "''") }}'{% endmacro %}
{% macro exact(x, kind) %}({{ sql.text(x) }} COLLATE "C"){% endmacro %}
{% macro matches(x, pattern) %}({{ x }} ~ {{ sql.string(pattern.regex) }}){% endmacro %}
{% macro stored(x, type) %}{{ sql.cast(x, "decimal") if type == "money" else x }}{% endmacro %}
{% macro groupable(x, type) %}{{ x if type == "bytea" else sql.text(x) }}{% endmacro %}
{% macro is_odd(x, kind) -%}
    {%- if kind in ("float", "decimal", "big integer") %}{{ standard_is_odd(x, kind) }}
    {%- else %}NOT isfinite({{ x }}){% endif %}
{%- endmacro %}
{% macro digest(x) %}CAST(CAST('x' || left(encode(sha256(convert_to({{ x }}, 'UTF8')), 'hex'), 8) AS BIT(32)) AS BIGINT){% endmacro %}
{% set fingerprint_kind = "integer" %}
{% macro _hash(x, is_text, seed) %}COALESCE({{ "hashtextextended" if is_text else "hashfloat8extended" }}({{ x }}, {{ seed }}), 0){% endmacro %}
{% macro fingerprint(parts) %}({% for part, kind in parts.items() %}{{ _hash(part, kind == "text", loop.index) }}{{ " # " if not loop.last }}{% endfor %}){% endmacro %}
{% macro among(x, integers) %}{{ x }} = ANY('{ {{- integers | join(",") -}} }'){% endmacro %}
{# Given several equalities, the planner merges on one and loops over the rest. So it gets only one,
   between hashes, in a type that it can hash and cannot sort. #}
{% macro join_on(keys) -%}
    {%- for side in (0, 1) -%}
        {%- set hash %}{% for key in keys %}{{ _hash(key[side], key[2] == "text", loop.index) }}{{ " # " if not loop.last }}{% endfor %}{% endset -%}
    CASE WHEN {{ keys[0][side] ~ " IS NOT NULL" if keys[0][2] == "id" else "true" }} THEN CAST(CAST(({{ hash }}) & 16777215 AS TEXT) AS xid) END{{ " = " if loop.first }}
    {%- endfor %}
    {%- for a, b, _ in keys %}

        AND {{ a }} IS NOT DISTINCT FROM {{ b }}
    {%- endfor %}
{%- endmacro %}
{% macro plan(source) %}EXPLAIN (VERBOSE, COSTS false) SELECT * FROM {{ source }}{% endmacro %}
{% set costly = "Join|Nested Loop|Aggregate|Group|Window|Sort|Unique|Limit|SetOp|ProjectSet|Recursive|SubPlan|(Function|Foreign|Sample) Scan|random\\(|Output:.*\\w\\(" %}
{% macro fence() %}OFFSET 0{% endmacro %}

{# JIT would take minutes over the trees, and a view cannot turn it off. But it leaves alone a row
   of VALUES that has a subquery, provided that there is a second row. #}
{% macro walked(rows, complete, sums) %}
SELECT numbers.*, path_length
FROM (
    {{ rows }}
    {{ sql.fence() }}
) AS numbers
JOIN LATERAL (VALUES (1, (SELECT 0 WHERE x_0 IS NOT NULL) + {{ sql.path(complete, sums) }}), (2, NULL)) AS walked (line, path_length) ON line = 1
{% endmacro %}

{% macro date_text(days) %}to_char(TIMESTAMP '1970-01-01' + {{ days }} * INTERVAL '1 day', 'YYYY-MM-DD'){% endmacro %}
{% macro timestamp_text(microseconds) -%}
    rtrim(rtrim(to_char(TIMESTAMP '1970-01-01' + {{ microseconds }} * INTERVAL '1 microsecond', 'YYYY-MM-DD HH24:MI:SS.US'), '0'), '.')
{%- endmacro %}

{# JIT takes longer over these statements than it saves. #}
{% set job_tuning = {"jit": "off", "cursor_tuple_fraction": "1"} %}
{# There are no statistics on what `same` compares, so a hash join looks far dearer than it is. #}
{% set cell_tuning = {"enable_nestloop": "off", "enable_mergejoin": "off"} %}
{% set export_tuning = dict(cell_tuning, jit="off") %}
{% set dbt_cells_config = "indexes=[{'columns': ['rule_id']}], post_hook='ANALYZE {{ this }}'" %}
{# The planner takes related columns for independent ones, expects far too many cells, and so sorts
   the table or keeps to one process. #}
{% set scan_tuning = {"enable_sort": "off", "parallel_tuple_cost": "0"} %}
{% macro tuning_now(names) %}SELECT {% for name in names %}current_setting('{{ name }}'){{ ", " if not loop.last }}{% endfor %}{% endmacro %}
{% macro tune(settings) -%}
SELECT {% for name, value in settings.items() %}set_config('{{ name }}', {{ sql.string(value) }}, true){{ ", " if not loop.last }}{% endfor %}
{%- endmacro %}

{# Nothing else gathers statistics on a temporary table. #}
{% macro analyze(table) %}ANALYZE {{ table }}{% endmacro %}
{% macro index(table, name, columns) %}CREATE INDEX ON {{ table }} ({{ columns[0] }}){% endmacro %}

{# The outer join gives one row of typed NULLs. A domain counts as its base type. #}
{% macro describe(source, fields) -%}
SELECT
{% for name in fields | map("first") %}
    (SELECT CASE typtype WHEN 'e' THEN 'enum' ELSE format_type(COALESCE(NULLIF(typbasetype, 0), oid), NULL) END
     FROM pg_type WHERE oid = pg_typeof(described.{{ sql.quote(name) }})){{ "," if not loop.last }}
{% endfor %}
FROM (SELECT 1) AS one
LEFT JOIN (SELECT * FROM {{ source }} LIMIT 0) AS described ON true
{%- endmacro %}

{% macro partitions(schema) -%}
SELECT relname FROM pg_class JOIN pg_namespace ON pg_namespace.oid = relnamespace
WHERE relispartition AND nspname = {{ sql.string(schema) if schema else "current_schema()" }}
{%- endmacro %}
