{# The column that each finding blames, if all its lines agree on one. #}
SELECT finding_id, CASE WHEN COUNT(DISTINCT column_name) = 1 THEN MIN(column_name) END
FROM {{ lines }}
GROUP BY finding_id
