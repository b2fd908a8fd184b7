{# Over counted.sql. Python has named the wrong values among the counts. A value that was never seen
   is wrong if it is garbled, or a usual one but for case and spaces. #}
{% import "macros/groups.sql" as groups %}

{% macro _folded(x) %}LOWER(REPLACE({{ x }}, ' ', '')){% endmacro %}
{# The engine folds the usual values too, since each has its own idea of LOWER. #}
{% macro _usual(text) %}{{ _folded(sql.exact(sql.string(text), "text")) }}{% endmacro %}

{% macro judge(rules, described) %}
WITH {{ sql.literal_table("wrong", {
    "wrong_id": "integer", "wrong_text": "text", "right_text": "text", "wrong_score": "float", "right_sureness": "float",
}, rules[0].wrong_rows(rules)) }},

rights AS (SELECT rule_id AS right_id, value_text AS known_text, n AS right_n FROM {{ described }} AS described)

SELECT
{{ groups.judged(
    total="SUM(n) OVER (PARTITION BY rule_id)", is_usual=0, usual_text="right_text",
    usual_n="COALESCE(right_n, 0)", sureness="right_sureness", score="COALESCE(wrong_score, 0)",
) }}
FROM {{ described }} AS described
LEFT JOIN wrong ON wrong_id = rule_id AND wrong_text = value_text
LEFT JOIN rights ON right_id = rule_id AND known_text = right_text
{% endmacro %}

{% macro score(rule, at) -%}
    {%- set x = rule.target.text -%}
    COALESCE({{ at.own }}.score, CASE
    {% if rule.usual %}
            WHEN {{ _folded(x) }} IN ({% for text in rule.usual %}{{ _usual(text) }}{{ ", " if not loop.last }}{% endfor %}) THEN {{ sql.literal(rule.respelt_score) }}
    {% endif %}
            WHEN {{ sql.matches(x, rule.garbled) }} THEN {{ sql.literal(rule.garbled_score) }}
            ELSE 0
        END)
{%- endmacro %}

{% macro expected_text(rule, feature, at) -%}
    CASE WHEN {{ at.own }}.score IS NOT NULL THEN {{ at.own }}.usual_text
    {%- if rule.usual %} ELSE CASE {{ _folded(feature.text) }}
        {%- for text in rule.usual %} WHEN {{ _usual(text) }} THEN {{ sql.string(text) }}{% endfor %} END
    {%- endif %} END
{%- endmacro %}
{% macro expected_number(rule, feature, at) %}{% endmacro %}
{% macro sureness(rule, feature, at) %}COALESCE({{ at.own }}.sureness, {{ sql.literal(rule.sureness) }}){% endmacro %}
