{# Over condition.sql. #}
{% macro broken(rule) -%}
    CASE WHEN {{ sql.matches(rule.target.text, rule.pattern) }} THEN 1 WHEN {{ rule.target.text }} IS NOT NULL THEN 0 END
{%- endmacro %}

{% macro expected_text(rule, feature, at) -%}
    {%- if rule.mended -%}
    CASE {{ feature.text }}{% for text, right in rule.mended %} WHEN {{ sql.string(text) }} THEN {{ sql.string(right) }}{% endfor %} END
    {%- endif %}
{%- endmacro %}
{% macro sureness(rule, feature, at) %}{{ sql.literal(rule.score) }}{% endmacro %}
