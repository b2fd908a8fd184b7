{# The commonest texts of some rules of spelling. #}
SELECT rule_id, value_text, n
FROM (
    SELECT rule_id, value_text, n, ROW_NUMBER() OVER (PARTITION BY rule_id ORDER BY n DESC, value_text) AS place
    FROM {{ described }} AS described
    WHERE value_text IS NOT NULL AND rule_id IN ({{ ids | join(", ") }})
) AS ranked
WHERE place <= {{ most }}
