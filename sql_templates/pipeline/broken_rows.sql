{# For each counted rule, the fitted rows in its outlier groups. #}
SELECT rule_id, SUM(n)
FROM {{ groups }} AS judged
WHERE score > {{ sql.literal(cut) }}{{ " AND %s = 0" % accepted if accepted }}
GROUP BY rule_id
