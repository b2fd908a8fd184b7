{# The flagged rows and the findings for each value of `by`: a blamed column, or a rule. #}
SELECT {{ by }}, COUNT(DISTINCT flagged_row) AS rows, COUNT(DISTINCT finding_id) AS findings
FROM {{ lines }}
GROUP BY {{ by }}
ORDER BY rows DESC, {{ by }}
