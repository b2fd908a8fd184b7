{# Each finding with the column and rule of most of its lines, and its rows. The biggest come first. #}
SELECT finding_id, mode(column_name ORDER BY column_name), mode(rule_id ORDER BY rule_id), COUNT(DISTINCT flagged_row) AS rows
FROM {{ lines }}
GROUP BY finding_id
ORDER BY rows DESC, finding_id
