{# Over trino.sql. Not run on a real server. #}
{% set title = "Athena" %}
{% set syntax = "athena" %}
{% set tested = false %}
{% set keeps_tables = false %} {# its DDL is Hive's, and needs a place in S3 #}
{% set max_statement = 262144 %}
{% set max_literals = 100000 %}

{% macro version() %}{% endmacro %}
