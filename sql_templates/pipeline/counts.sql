{# The groups of every rule, rolled up from the scans. #}
{% import "macros/values.sql" as value %}
{% set no_text, no_number = sql.text("NULL"), sql.double("NULL") %}
{% macro slot(name, feature) -%}
    {{ feature and feature.observed_text or no_text }} AS {{ name }}_text, {{ feature and feature.observed_number or no_number }} AS {{ name }}_number
{%- endmacro %}
{% for batch in rollups | batch(sql.max_unions) %}
SELECT * FROM (
    {% for rule, scan in batch %}
    SELECT
        {{ sql.whole(rule.id) }} AS rule_id,
        {{ slot("first", rule.context[0] if rule.context else none) }},
        {{ slot("second", rule.context[1] if rule.context[1:] else none) }},
        {{ slot("value", rule.target) }},
        {{ sql.whole("SUM(n)") }} AS n,
        {% if rule.target.grid %}
        MIN({{ rule.target.alias }}__lowest) AS lowest, MAX({{ rule.target.alias }}__highest) AS highest
        {% else %}
        {{ no_number }} AS lowest, {{ no_number }} AS highest
        {% endif %}
    FROM {{ scan }}
    GROUP BY {{ value.names(rule.features) }}
        {% if not loop.last %}
    UNION ALL
        {% endif %}
    {% endfor %}
) AS batch
{{ "UNION ALL" if not loop.last }}
{% else %}
SELECT
    {{ sql.whole(0) }} AS rule_id, {{ slot("first", none) }}, {{ slot("second", none) }}, {{ slot("value", none) }},
    {{ sql.whole(0) }} AS n, {{ no_number }} AS lowest, {{ no_number }} AS highest
FROM (SELECT 1 AS one) AS one
WHERE 1 = 0
{% endfor %}
