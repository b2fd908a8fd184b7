{# Each flagged row, worst first: its `keys` and `features` as they were typed, and its suspect cells. #}
{% import "macros/readable.sql" as readable %}
WITH suspect AS (
    SELECT
        flagged_row, MAX(score) AS worst,
        list(struct_pack(column_name, expected, score := round(score, 4), finding_id, rule_id) ORDER BY place) AS cells
    FROM {{ lines }}
    GROUP BY flagged_row
)

SELECT
    [{% for name in keys %}{{ sql.text(name) }}, {% endfor %}] AS key,
    [{% for feature in features %}COALESCE({{ feature.typed ~ ", " if feature.column.typed_as }}{{ readable.value(feature) }}), {% endfor %}] AS labels,
    cells
FROM suspect
JOIN {{ flagged }} USING (flagged_row)
ORDER BY worst DESC{% for name in keys %}, {{ name }}{% endfor %}
