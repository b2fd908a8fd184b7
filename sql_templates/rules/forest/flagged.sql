{# The flagged rows, as `Ranked` in rules/ranking.py has them. DuckDB only. #}
{% import "rules/forest/macros.sql" as macros %}
SELECT
    rowid + 1 AS flagged_row,
    place AS row_place,
    * EXCLUDE (place, {{ blamed | join(", ") }}),
{% for feature in features %}
    {{ sql.text("NULL") }} AS {{ feature.text }}, {{ sql.double("x_%d" % loop.index0) }} AS {{ feature.number }},
{% endfor %}
    {{ macros.score(forest, "path_length") }} AS row_score,
    left(md5(CAST(list_value(*COLUMNS('^x_\d+$')) AS VARCHAR)), 10) AS row_finding,
    list_select(
        [{% for feature in features %}{{ sql.string(feature.name) }}, {% endfor %}],
        [side + 1 FOR side IN [{{ blamed | join(", ") }}] IF side >= 0]
    ) AS row_named
FROM {{ rows }}
