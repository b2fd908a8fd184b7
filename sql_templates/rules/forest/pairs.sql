{# The columns that are blamed together, most rows first. #}
SELECT list_sort(row_named[:2]) AS names FROM {{ flagged }} GROUP BY names ORDER BY COUNT(*) DESC, names
