{# Over mysql.sql. #}
{% set title = "MariaDB" %}
{% set max_joins = 28 %} {# a joined subquery counts as two of its 61 tables, or else loses its index #}
{% set collation = "utf8mb4_nopad_bin" %}
{% set table_options = " CHARACTER SET utf8mb4 COLLATE " ~ collation %}

{% macro values(schema, rows) %}(WITH given ({{ sql.numbered(schema) }}) AS (VALUES
{{ sql.tuples(rows) }}    ) SELECT * FROM given) AS literal_rows
{%- endmacro %}

{# Without this, a join on literal rows is a nested loop. A model's cells have an index. #}
{% macro statement(text, session) -%}
    {{ "SET STATEMENT join_cache_level = 4 FOR " if text.startswith("WITH") and "AS literal_rows" in text }}{{ text }}
{%- endmacro %}
