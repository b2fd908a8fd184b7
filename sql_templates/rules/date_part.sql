{# The part of the date, `shift` days on, is read from its text. #}
{% macro _part(rule, shift=0) -%}
    {%- set days = rule.features[0].number ~ (" / " ~ sql.literal(rule.day) if rule.day != 1) -%}
    {%- set place = {"year": "1, 4", "month": "6, 2", "day": "9, 2"}[rule.part] -%}
    {%- set text = sql.date_text("FLOOR(%s%s)" % (days, " + " ~ sql.literal(shift) if shift)) -%}
    CASE WHEN {{ days }} BETWEEN {{ rule.first_day }} AND {{ rule.last_day }} THEN {{ sql.double("SUBSTR(%s, %s)" % (text, place)) }} END
{%- endmacro %}

{% macro broken(rule) -%}
    {%- set matches = "%s = %s OR %s = %s" % (rule.target.number, _part(rule, -rule.slack), rule.target.number, _part(rule, rule.slack)) if rule.slack
        else "%s = %s" % (rule.target.number, _part(rule)) -%}
    CASE WHEN {{ matches }} THEN 0 WHEN NOT ({{ matches }}) THEN 1 END
{%- endmacro %}

{% macro expected_number(rule, feature, at) -%}
    {%- if feature == rule.target and rule.slack %}CASE WHEN {{ _part(rule, -rule.slack) }} = {{ _part(rule, rule.slack) }} THEN {{ _part(rule) }} END
    {%- elif feature == rule.target %}{{ _part(rule) }}{% endif %}
{%- endmacro %}
{% macro sureness(rule, feature, at) %}0.97{% endmacro %}
