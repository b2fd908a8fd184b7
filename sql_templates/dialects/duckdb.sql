{% set title = "DuckDB" %}
{% set syntax = "duckdb" %}
{% set default_schema = "main" %}
{% set tested = true %}
{% set temporary_tables = true %}
{% set transactional = true %}
{% set max_literals = 10000000 %}
{% set max_unions = 200 %}
{% set types = dict(sql.types, float="DOUBLE") %}
{% set odd_kinds = sql.odd_kinds + ["date", "timestamp", "zoned timestamp"] %}
{% set standard_is_odd = sql.is_odd %}

{% macro exact(x, kind) %}({{ x if kind == "text" else sql.text(x) }} COLLATE "binary"){% endmacro %}
{% macro matches(x, pattern) %}regexp_matches({{ x }}, {{ sql.string(pattern.regex) }}){% endmacro %}
{% macro is_odd(x, kind) -%}
    {#- A decimal with many places has no room for the limit. #}
    {%- if kind == "decimal" %}abs({{ sql.double(x) }}) >= 9007199254740992
    {%- elif kind == "big integer" %}{{ standard_is_odd(x, kind) }}
    {%- else %}NOT isfinite({{ x }}){% endif %}
{%- endmacro %}
{% macro microseconds(x, kind) %}epoch_us({{ x }}){% endmacro %}
{% macro digest(x) %}CAST('0x' || left(sha256({{ x }}), 8) AS BIGINT){% endmacro %}
{# DuckDB would pack short texts into integers first, which costs more than it saves. #}
{% macro grouped(name) %}encode({{ name }}){% endmacro %}
{% macro ungrouped(name) %}decode(encode({{ name }})) AS {{ name }}{% endmacro %}
{% set fingerprint_kind = "integer" %}
{% macro fingerprint(parts) %}hash({{ parts | join(", ") }}){% endmacro %}
{% macro among(x, integers) %}{{ x }} IN (SELECT unnest(CAST('{{ integers }}' AS UBIGINT[]))){% endmacro %}
{% macro same(a, b, filler) %}{{ a }} IS NOT DISTINCT FROM {{ b }}{% endmacro %}

{# A plan hides an expression behind its alias, but spells it out in a filter. One that is volatile
   keeps the filter above its projection. #}
{% macro plan(source) -%}
EXPLAIN (FORMAT json) SELECT 1 FROM (SELECT * FROM {{ source }}) WHERE hash(*COLUMNS(*)) = 0
{%- endmacro %}
{% set costly = [
    '"name": "(?!(SEQ|PARQUET|ARROW|PANDAS)_SCAN|READ_PARQUET|FILTER|PROJECTION|UNION|EMPTY)',
    '"(Expression|Filters)": .*\\b(?!hash|CAST)\\w+\\(',
    '"FILTER",\\W*children\\W*name": "PROJECTION',
] | join("|") %}

{% macro walked(rows, complete, sums) %}
SELECT numbers.*, unnest([{{ sql.path(complete, sums) }}]) AS path_length
FROM (
    {{ rows }}
) AS numbers
{% endmacro %}

{% macro date_text(days) %}CAST(DATE '1970-01-01' + CAST({{ days }} AS INTEGER) AS VARCHAR){% endmacro %}
{% macro timestamp_text(microseconds) %}CAST(make_timestamp({{ sql.whole(microseconds) }}) AS VARCHAR){% endmacro %}

{% macro files() %}SELECT path FROM duckdb_databases(){% endmacro %}
{% set file_endings = ["", ".wal"] %}
{% macro stored_sql() %}SELECT sql FROM duckdb_views() WHERE NOT internal{% endmacro %}
{% macro columns(source) %}DESCRIBE SELECT * FROM {{ source }}{% endmacro %}

{# What a name can mean. With two parts, the first is a schema or an attached database. #}
{% macro table_types(name) -%}
SELECT table_type FROM information_schema.tables
WHERE lower(table_name) = lower({{ sql.string(name[-1]) }})
{% if name | length == 1 %}
    AND in_search_path(table_catalog, table_schema)
{% else %}
    AND lower({{ sql.string(name[:-1] | join(".")) }})
        IN (lower(table_schema), lower(table_catalog), lower(table_catalog || '.' || table_schema))
{% endif %}
{%- endmacro %}

{# A schema may be named with its database, and an attached database stands for its main schema. #}
{% macro _is_in(schema, database, own) -%}
    {%- if schema %}lower({{ sql.string(schema) }}) IN (
        CASE WHEN {{ database }} = current_database() THEN lower({{ own }}) END,
        lower({{ database }} || '.' || {{ own }}),
        CASE WHEN {{ own }} = 'main' THEN lower({{ database }}) END
    )
    {%- else %}{{ database }} = current_database() AND {{ own }} = current_schema(){% endif %}
{%- endmacro %}
{% macro tables_in(schema) -%}
SELECT DISTINCT table_name FROM information_schema.tables WHERE {{ _is_in(schema, "table_catalog", "table_schema") }}
{%- endmacro %}
{% macro declared_keys(schema, table) -%}
SELECT constraint_column_names, referenced_table, referenced_column_names
FROM duckdb_constraints()
WHERE constraint_type IN ('PRIMARY KEY', 'FOREIGN KEY') AND table_name = {{ sql.string(table) }}
    AND {{ _is_in(schema, "database_name", "schema_name") }}
{%- endmacro %}
