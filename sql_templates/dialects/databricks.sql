{# Over spark.sql, for a SQL warehouse. Not run on a real server. #}
{% set title = "Databricks" %}
{% set tested = false %}
{% set max_statement = 16 * 2 ** 20 %}

{% macro statement(text, session) %}{{ sql.labelled(text) }}{% endmacro %}

{% macro table_names() -%}
SELECT IF(table_schema = current_schema(), table_name, concat(table_schema, '.', table_name))
FROM information_schema.tables
WHERE table_schema <> 'information_schema'
{%- endmacro %}
