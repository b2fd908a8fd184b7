{% import "macros/values.sql" as value %}

{% macro broken(rule) %}CASE WHEN {{ value.is_missing(rule.target) }} THEN 1 ELSE 0 END{% endmacro %}
