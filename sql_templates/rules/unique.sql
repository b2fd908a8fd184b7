{# Rows that lack the whole key are not copies of each other. #}
{% import "macros/values.sql" as value %}

{% macro _has_key(rule) -%}
    NOT ({% for feature in rule.features %}{{ value.is_missing(feature) }}{{ " AND " if not loop.last }}{% endfor %})
{%- endmacro %}

{% macro broken(rule) -%}
    CASE WHEN {{ _has_key(rule) }} THEN
            CASE WHEN COUNT(*) OVER (PARTITION BY {{ value.partition(rule.features) }}) > 1 THEN 1 ELSE 0 END
        END
{%- endmacro %}

{% macro tally(rule, rows) %}
SELECT SUM(CASE WHEN n = 1 THEN n END) AS obeyed, SUM(CASE WHEN n > 1 THEN n END) AS broken
FROM (
    SELECT COUNT(*) AS n FROM {{ rows }} WHERE {{ _has_key(rule) }} GROUP BY {{ value.names(rule.features) }}
) AS key_counts
{% endmacro %}
