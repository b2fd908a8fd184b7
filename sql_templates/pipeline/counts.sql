{# The groups of every rule, rolled up from the scans. #}
{% import "macros/values.sql" as value %}
{% import "macros/groups.sql" as groups %}
{% set no_number = sql.double("NULL") %}
{% for batch in rollups | batch(sql.max_unions) %}
SELECT * FROM (
    {% for rule, scan in batch %}
    SELECT
        {{ groups.slots(rule) }},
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
    {{ sql.whole(0) }} AS rule_id, {{ groups.slot("first", none) }}, {{ groups.slot("second", none) }}, {{ groups.slot("value", none) }},
    {{ sql.whole(0) }} AS n, {{ no_number }} AS lowest, {{ no_number }} AS highest
FROM (SELECT 1 AS one) AS one
WHERE 1 = 0
{% endfor %}
