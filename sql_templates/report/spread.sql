{# A measurement's groups that are not flagged, and then its findings. Each has its context as a list
   of texts and one of numbers. #}
{% set slots = ("first", "second")[:rule.context | length] %}
SELECT
    [{{ slots | join("_text, ") }}_text] AS texts, [{{ slots | join("_number, ") }}_number] AS numbers,
    lowest / 2 + highest / 2 AS number, n, NULL AS finding_id
FROM {{ groups }}
WHERE rule_id = {{ rule.id }} AND lowest IS NOT NULL AND score <= {{ sql.literal(cut) }}

UNION ALL

(
    SELECT DISTINCT ON (finding_id)
        [{% for each in rule.context %}{{ each.observed_text or "NULL" }}, {% endfor %}],
        [{% for each in rule.context %}{{ each.observed_number or "NULL" }}, {% endfor %}],
        {{ rule.target.number }}, 1, finding_id
    FROM {{ lines }}
    JOIN {{ flagged }} USING (flagged_row)
    WHERE rule_id = {{ rule.id }} AND {{ rule.target.number }} IS NOT NULL
    ORDER BY score DESC, finding_id
    LIMIT {{ most }}
)
ORDER BY ALL
