{# A finding, and the filter of each check that had it, the latest first. #}
SELECT finding_columns, finding_values, kind, {{ sql.field("filter") }}
FROM {{ findings }} AS findings
JOIN {{ history }} AS checks ON checks.run = findings.run
WHERE finding_id = {{ sql.string(id) }} AND status <> 'resolved'
ORDER BY checks.run DESC
