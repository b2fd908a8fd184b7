{# One line for each row and each rule that it breaks. #}
{% import "macros/readable.sql" as readable %}
WITH {{ sql.literal_table("claims", {"claim_id": "integer", "claim": "text", "title": "text", "target": "text"}, rules) }}

SELECT
{% for field, name in keys.items() %}
    {{ field }} AS {{ sql.quote(name) }},
{% endfor %}
    claim AS {{ sql.quote("rule") }},
    title AS combination,
    target AS {{ sql.quote("column") }},
    CASE place
{% for place, feature in features.items() %}
        WHEN {{ place }} THEN {{ readable.value(feature) }}
{% endfor %}
        WHEN -1 THEN {{ sql.text("NULL") }}
    END AS {{ sql.quote("value") }},
    CASE WHEN sureness >= {{ sql.literal(promise) }} THEN
        COALESCE(expected_text, {{ readable.number_of(features, "place", "expected_number") }})
    END AS expected,
    COALESCE(n, 0) AS {{ sql.quote("count") }},
    total,
    score
FROM (
{{ evidence }}
) AS evidence
JOIN claims ON claim_id = rule_id
WHERE score > {{ sql.literal(cut) }}
