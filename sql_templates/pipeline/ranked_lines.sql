{# NAME_outliers or NAME_inliers of a ranking, which has no groups. An outlier is a finding, by its
   blamed columns, and the inliers are one line. DuckDB only. #}
WITH findings AS (
{% if verdict == "outlier" %}
    SELECT
        named,
        [cause[list_position([each.name FOR each IN cause], name)].label FOR name IN named] AS labels,
        array_to_string(named, ', ') AS title,
        n,
        score
    FROM (
        SELECT ANY_VALUE(named) AS named, ANY_VALUE(cause) AS cause, COUNT(*) AS n, MAX(score) AS score
        FROM {{ lines }}
        WHERE column_name = named[1]
        GROUP BY finding_id
    )
{% else %}
    SELECT
        CAST([] AS VARCHAR[]) AS named,
        named AS labels,
        {{ sql.string(rule.columns | join(", ")) }} AS title,
        {{ sql.whole(rule.obeyed) }} AS n,
        {{ sql.literal(rule.cut) }} AS score
{% endif %}
)

SELECT
    title AS combination,
{% for slot in (1, 2, 3) %}
    named[{{ slot }}] AS column_{{ slot }}, labels[{{ slot }}] AS value_{{ slot }},
{% endfor %}
    n AS "count",
    {{ sql.whole(rule.rows) }} AS total_1, n / {{ rule.rows }} AS share_1,
{% for slot in (2, 3) %}
    {{ sql.whole("NULL") }} AS total_{{ slot }}, {{ sql.double("NULL") }} AS share_{{ slot }},
{% endfor %}
    score,
    {{ sql.string(verdict) }} AS verdict
FROM findings
