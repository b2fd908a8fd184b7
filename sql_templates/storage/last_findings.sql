{# What one check found, and what it resolved. #}
SELECT finding_id, kind, finding_columns, finding_values, finding_rows, score, explanation, status
FROM {{ findings }}
WHERE run = {{ run }}
ORDER BY finding_id
