{# A forest's NAME_outliers or NAME_inliers, in the columns that every model has. DuckDB only.
   An outlier is a finding, by its blamed columns. The inliers are one line. #}
{% import "macros/readable.sql" as readable %}
{% import "rules/forest/macros.sql" as macros %}
WITH cells AS (
{% if verdict == "outlier" %}
    SELECT
        list_transform(blamed, lambda side: side + 1) AS sides,
        list_select([{% for name in forest.columns %}{{ sql.string(name) }}, {% endfor %}], sides) AS names,
        list_select([
        {% for feature in forest.features %}
            {{ readable.number([feature], feature.id, "x_%d" % loop.index0) }},
        {% endfor %}
        ], sides) AS texts,
        array_to_string(names, ', ') AS title,
        n,
        {{ macros.score(forest, "path_length") }} AS score
    FROM (SELECT COLUMNS('^x_'), blamed, path_length, COUNT(*) AS n FROM {{ flagged }} GROUP BY ALL)
{% else %}
    SELECT
        CAST([] AS VARCHAR[]) AS names,
        names AS texts,
        {{ sql.string(forest.columns | join(", ")) }} AS title,
        {{ rows }} - (SELECT COUNT(*) FROM {{ flagged }}) AS n,
        {{ sql.literal(forest.cut) }} AS score
{% endif %}
)

SELECT
    title AS combination,
{% for slot in (1, 2, 3) %}
    names[{{ slot }}] AS column_{{ slot }}, texts[{{ slot }}] AS value_{{ slot }},
{% endfor %}
    n AS "count",
    {{ sql.whole(rows) }} AS total_1, n / {{ rows }} AS share_1,
{% for slot in (2, 3) %}
    {{ sql.whole("NULL") }} AS total_{{ slot }}, {{ sql.double("NULL") }} AS share_{{ slot }},
{% endfor %}
    score,
    {{ sql.string(verdict) }} AS verdict
FROM cells
