{# One line for each row and each rule that it breaks. Of the rules on one combination, the one with
   the highest score stands for all. The first columns are those of NAME_outliers. #}
{% import "macros/groups.sql" as group %}
{% import "macros/readable.sql" as readable %}
{% macro value_at(place) -%}
    CASE {{ place }}
{% for key, feature in features.items() %}
        WHEN {{ key }} THEN {{ readable.value(feature) }}
{% endfor %}
        WHEN -1 THEN {{ sql.text("NULL") }}
    END
{%- endmacro %}
WITH {{ sql.literal_table("claims", {
    "claim_id": "integer", "claim": "text", "title": "text", "target": "text", "is_pair": "integer",
    "column_1": "text", "place_1": "integer", "column_2": "text", "place_2": "integer", "column_3": "text", "place_3": "integer",
}, rules) }}

SELECT
{% for field, name in keys.items() %}
    {{ field }} AS {{ sql.quote(name) }},
{% endfor %}
    title AS combination,
{% for slot in (1, 2, 3) %}
    column_{{ slot }}, {{ value_at("place_%d" % slot) }} AS value_{{ slot }},
{% endfor %}
    COALESCE(n, 0) AS {{ sql.quote("count") }},
{% for slot in (1, 2, 3) %}
    {# The rows that agree in the other columns, where this rule has counted them. #}
    {% set total %}CASE WHEN place_{{ slot }} = place THEN total WHEN is_pair = 1 AND place_{{ slot }} IS NOT NULL THEN value_n END{% endset %}
    {{ total }} AS total_{{ slot }},
    {{ group.ratio("COALESCE(n, 0)", total) }} AS share_{{ slot }},
{% endfor %}
    {{ sql.double("evidence.score") }} AS score,
    claim AS {{ sql.quote("rule") }},
    target AS {{ sql.quote("column") }},
    {{ value_at("place") }} AS {{ sql.quote("value") }},
    CASE WHEN sureness >= {{ sql.literal(promise) }} THEN
        COALESCE(expected_text, {{ readable.number_of(features, "place", "expected_number") }})
    END AS expected
FROM (
{{ evidence }}
) AS evidence
JOIN claims ON claim_id = rule_id
WHERE score > {{ sql.literal(cut) }}
{% for test, others in rivals %}
    AND (rule_id <> {{ test.id }} OR {% for other in others %}{{ test.name }} {{ ">" if other.id < test.id else ">=" }} COALESCE({{ other.name }}, 0){{ " AND " if not loop.last }}{% endfor %})
{% endfor %}
