{# One row for each finding, worst first. #}
WITH sizes AS (
    SELECT finding_id, COUNT(DISTINCT flagged_row) AS rows, MIN(flagged_row) AS first_row, MAX(score) AS score
    FROM {{ lines }}
    GROUP BY finding_id
    ORDER BY score DESC, rows DESC, finding_id
    LIMIT {{ most }}
)

SELECT finding_id, rows, score, blamed, list_value(*COLUMNS('^x_')) AS numbers
FROM sizes
JOIN {{ flagged }} AS flagged ON flagged.rowid = first_row
ORDER BY score DESC, rows DESC, finding_id
