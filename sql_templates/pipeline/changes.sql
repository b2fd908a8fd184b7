{# The cells to mend: those with an expected value that were decided wrong, or have `least_score`. #}
SELECT
    flagged_row, {{ source_row or "NULL" }} AS source_row, {% for name in violations.keys %}lines.{{ name }}, {% endfor %}

    rule_id, place, finding_id, value, expected, expected_text, expected_number
FROM {{ violations.table }} AS lines
JOIN {{ violations.rows }} USING (flagged_row)
WHERE expected IS NOT NULL AND (is_decided = 1 OR rule_id IN (SELECT unnest({{ condemned | list }})) OR lines.score >= {{ sql.literal(least_score) }})
ORDER BY source_row{% for name in violations.keys %}, lines.{{ name }}{% endfor %}, flagged_row, place
