{# One row for each finding, worst first. It is told by the rule and column of most of its rows. #}
WITH sides AS (
    SELECT
        finding_id, rule_id, place, kind, cause,
        COUNT(*) AS lines,
        ANY_VALUE(named) AS named,
        MIN(list_position(named, column_name)) AS place_in_named,
        {# A finding names a value only if all its rows should have it. #}
        COUNT(expected) = lines AND COUNT(DISTINCT expected) = 1 AS is_one_value,
        CASE WHEN is_one_value THEN MIN(expected_text) END AS expected_text,
        CASE WHEN is_one_value THEN MIN(expected_number) END AS expected_number,
    {% for name in ("n", "total", "usual_n", "usual_text", "usual_number", "usual_low", "usual_high") %}
        MAX({{ name }}) AS {{ name }},
    {% endfor %}
    FROM {{ lines }}
    GROUP BY finding_id, rule_id, place, kind, cause
),

sizes AS (
    SELECT finding_id, COUNT(DISTINCT flagged_row) AS rows, MAX(score) AS score, MAX(is_decided) AS is_decided
    FROM {{ lines }}
    GROUP BY finding_id
),

findings AS (
    SELECT sides.* EXCLUDE (lines, is_one_value, place_in_named), rows, score, is_decided
    FROM sides
    JOIN sizes USING (finding_id)
    QUALIFY ROW_NUMBER() OVER (PARTITION BY finding_id ORDER BY lines DESC, place_in_named, total DESC, rule_id, place DESC, kind) = 1
)

SELECT *
FROM findings
{% if most_per_rule %}
QUALIFY ROW_NUMBER() OVER (PARTITION BY rule_id ORDER BY round(score, 9) DESC, rows DESC, finding_id) <= {{ most_per_rule }}
{% endif %}
ORDER BY round(score, 9) DESC, rows DESC, finding_id
LIMIT {{ most }}
