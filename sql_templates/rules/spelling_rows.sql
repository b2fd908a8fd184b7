{# The rows with a text, for each rule of spelling. #}
SELECT rule_id, SUM(n) FROM {{ described }} AS described WHERE value_text IS NOT NULL GROUP BY rule_id
