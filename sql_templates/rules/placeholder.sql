{# Over condition.sql. #}
{% import "macros/values.sql" as value %}

{% macro _among(x, values) %}{{ x }} IN ({% for each in values %}{{ sql.literal(each) }}{{ ", " if not loop.last }}{% endfor %}){% endmacro %}

{% macro broken(rule) -%}
    {%- set feature = rule.target -%}
    CASE
            WHEN {{ value.is_missing(feature) }} THEN NULL
    {% if rule.texts %}
            WHEN {{ _among(feature.text, rule.texts) }} THEN 1
    {% endif %}
    {% if rule.numbers %}
            WHEN {{ _among("FLOOR(%s / %s)" % (feature.number, sql.literal(rule.day)) if rule.day else feature.number, rule.numbers) }} THEN 1
    {% endif %}
            ELSE 0
        END
{%- endmacro %}

{# It names no value, but tells a cell better than a range or a format does. #}
{% macro sureness(rule, feature, at) %}{{ sql.literal(rule.score) }}{% endmacro %}
