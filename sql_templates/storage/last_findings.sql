{# What the last check that had rows found. A table is compared with itself; files change names. #}
SELECT finding_id, kind, finding_columns, finding_values, finding_rows, score, explanation
FROM {{ findings }}
WHERE status <> 'resolved' AND run = (
    SELECT MAX(run)
    FROM {{ history }}
    WHERE rows_checked > 0{% if source %} AND source = {{ sql.string(source) }}{% endif %}

)
ORDER BY finding_id
