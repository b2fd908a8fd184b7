{# An anti-join. The parent's keys are made distinct, so that a repeated one adds no row. #}
{% import "macros/values.sql" as value %}

{# A number meets a text as its digits. #}
{% macro _as_text(feature) -%}
    {%- set x = feature.number -%}
    {%- if feature.ordered -%}
    COALESCE({{ feature.text }}, {{ sql.exact("CASE WHEN ABS(%s) < 1e16 AND %s = FLOOR(%s) THEN %s ELSE %s END" % (x, x, x, sql.text(sql.whole(x)), sql.text(x)), "text") }})
    {%- else %}{{ feature.text }}{% endif %}
{%- endmacro %}

{% macro _key(feature, other, kind) -%}
    {{ feature.number if kind == "number" else feature.text if feature.ordered == other.ordered else _as_text(feature) }}
{%- endmacro %}

{% macro stage(rule, earlier) %}
    -- The parent of each row, if it has one.
    SELECT earlier.*, rule_{{ rule.id }}__parent
    FROM (
        SELECT
            {{ earlier }}.*,
        {% for own, theirs, kind in rule.compared %}
            {{ _key(own, theirs, kind) }} AS rule_{{ rule.id }}__own_{{ loop.index }}{{ "," if not loop.last }}
        {% endfor %}
        FROM {{ earlier }}
    ) AS earlier
    LEFT JOIN (
        SELECT DISTINCT
        {% for own, theirs, kind in rule.compared %}
            {{ _key(theirs, own, kind) }} AS rule_{{ rule.id }}__key_{{ loop.index }},
        {% endfor %}
            {{ sql.whole(1) }} AS rule_{{ rule.id }}__parent
        FROM (
            SELECT
{{ value.read(rule.parent.features) }}
            FROM {{ sql.source(rule.parent.relation) }}
        ) AS parent_values
    ) AS parents ON {{ sql.join_on(rule.join_keys) }}
{% endmacro %}

{# As for a foreign key, a row that lacks any part of the reference points at nothing. #}
{% macro broken(rule) -%}
    CASE WHEN {% for feature in rule.features %}NOT {{ value.is_missing(feature) }}{{ " AND " if not loop.last }}{% endfor %} THEN
            CASE WHEN rule_{{ rule.id }}__parent IS NULL THEN 1 ELSE 0 END
        END
{%- endmacro %}
