{# One line for each suspect cell, in words. As output/lines.sql, it runs in DuckDB.
   A finding is one tuple of the forest's numbers, so its rows share their score and their blame. #}
{% import "macros/readable.sql" as readable %}
{% import "rules/forest/macros.sql" as macros %}
{% set numbers %}[{% for _ in forest.features %}x_{{ loop.index0 }}{{ ", " if not loop.last }}{% endfor %}]{% endset %}
WITH {{ sql.literal_table("usual", {"side": "integer", "feature": "integer", "column_name": "text", "expected": "text"}, usual) }},

suspects AS (
    SELECT
        rowid AS flagged_row,
    {% for name in keys %}
        {{ name }},
    {% endfor %}
        {{ macros.score(forest, "path_length") }} AS score,
        left(md5(CAST({{ numbers }} AS VARCHAR)), 10) AS finding_id,
        unnest(blamed) AS side,
        unnest(list_select({{ numbers }}, list_transform(blamed, lambda place: place + 1))) AS measure
    FROM {{ flagged }}
)

SELECT suspects.*, column_name, expected, {{ readable.number(forest.features, "feature", "measure") }} AS value_shown
FROM suspects
JOIN usual USING (side)
