{# Over condition.sql. Among numbers and dates, only what did not parse has a text. #}
{% macro broken(rule) -%}
    {%- set x = rule.target.text -%}
    CASE
            WHEN {{ x }} IS NULL THEN {{ "CASE WHEN %s IS NOT NULL THEN 0 END" % rule.target.number if rule.target.ordered else "NULL" }}
    {% if rule.pattern %}
            WHEN {{ sql.matches(x, rule.pattern) }} THEN 0
    {% endif %}
    {% if rule.meant %}
            WHEN {{ x }} IN ({% for text in rule.meant %}{{ sql.string(text) }}{{ ", " if not loop.last }}{% endfor %}) THEN 0
    {% endif %}
    {% if rule.only_if %}
            WHEN NOT {{ sql.matches(x, rule.only_if) }} THEN 0
    {% endif %}
            {{ "ELSE 1" if sql.has_patterns }}
        END
{%- endmacro %}

{% macro expected_text(rule, feature, at) -%}
    {%- if rule.mended -%}
    CASE {{ feature.text }}{% for text, right in rule.mended %} WHEN {{ sql.string(text) }} THEN {{ sql.string(right) }}{% endfor %} END
    {%- endif %}
{%- endmacro %}
{% macro sureness(rule, feature, at) %}0.92{% endmacro %}
