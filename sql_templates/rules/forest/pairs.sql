{# The columns that are blamed together, by their places in the forest, most rows first. #}
SELECT list_sort(blamed[:2]) AS sides FROM {{ flagged }} GROUP BY sides ORDER BY COUNT(*) DESC, sides
