{# What blame.sql gives, for a ranking: it has named the cells itself. DuckDB only. #}
WITH {{ sql.literal_table("usual", {"name": "text", "place": "integer", "expected_text": "text"}, usual) }}

{{ sql.literal_rows(schema, []) }}

UNION ALL BY NAME

SELECT flagged_row, {{ rule.id }} AS rule_id, place, score, {{ sql.string(rule.finding) }} AS kind, 0 AS is_decided, expected_text
FROM (SELECT flagged_row, row_score AS score, unnest(row_named) AS name FROM {{ rows }})
JOIN usual USING (name)
