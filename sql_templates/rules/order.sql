{% import "macros/numbers.sql" as number %}

{% macro broken(rule) -%}
    {%- set first = number.in_days(rule.features[0].number, rule.days[0]) -%}
    {%- set second = number.in_days(rule.target.number, rule.days[1]) ~ (" + " ~ sql.literal(rule.slack) if rule.slack) -%}
    CASE WHEN {{ second }} < {{ first }} THEN 1 WHEN {{ second }} >= {{ first }} THEN 0 END
{%- endmacro %}
