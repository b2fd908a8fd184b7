{# Judged groups as people read them: the same columns for every model. `slots` says for each rule
   which of its slots (1 is first, 2 second and 3 value) has the first, second and third column. #}
{% import "macros/groups.sql" as group %}
{% import "macros/readable.sql" as readable %}
{% set places = [1, 2, 3] %}
{% set values = "text_1, number_1, text_2, number_2, text_3, number_3" %}
WITH {{ sql.literal_table("slots", dict.fromkeys(["slot_rule", "leader", "slot_1", "slot_2", "slot_3"], "integer"), slots) }},

{{ sql.literal_table("titles", {
    "title_rule": "integer", "title": "text", "column_1": "text", "column_2": "text", "column_3": "text",
    "feature_1": "integer", "feature_2": "integer", "feature_3": "integer",
}, titles) }},

{{ sql.literal_table("labels", {"feature": "integer", "number": "float", "label": "text"}, labels) }},

placed AS (
    SELECT
        leader, n, lowest, highest, is_cluster,
    {% for place in places %}
        {% for part in ("text", "number") %}
        CASE slot_{{ place }} WHEN 1 THEN first_{{ part }} WHEN 2 THEN second_{{ part }} WHEN 3 THEN value_{{ part }} END AS {{ part }}_{{ place }},
        {% endfor %}
    {% endfor %}
        CASE
    {% if wrong %}
            WHEN {{ wrong }} = 1 THEN 1
    {% endif %}
    {% if accepted %}
            WHEN {{ accepted }} = 1 THEN 0
    {% endif %}
            WHEN score IS NULL THEN 0
            ELSE score
        END AS score
    FROM {{ groups }} AS judged
    JOIN slots ON slot_rule = rule_id
),

merged AS (
    SELECT
        leader, {{ values }},
        MAX(n) AS n, MIN(lowest) AS lowest, MAX(highest) AS highest, MAX(placed.score) AS score,
        CASE WHEN MAX(placed.score) > {{ sql.literal(cut) }} THEN 'outlier' WHEN MAX(is_cluster) = 1 THEN 'local_cluster' ELSE 'inlier' END AS verdict
    FROM placed
    GROUP BY leader, {{ values }}
),

totalled AS (
    SELECT
        merged.*,
    {% for place in places %}
        SUM(n) OVER (PARTITION BY leader
            {%- for other in places if other != place %}, text_{{ other }}, {{ sql.partition_key("number_%d" % other) }}{% endfor %}) AS total_{{ place }}{{ "," if not loop.last }}
    {% endfor %}
    FROM merged
)

SELECT
    title AS combination,
{% for place in places %}
    {% set feature = "feature_%d" % place %}
    column_{{ place }},
    COALESCE(text_{{ place }}, label_{{ place }}.label, CASE
        WHEN number_{{ place }} IS NULL THEN NULL
    {% for key, each in features.items() if each.grid %}
        {% set lowest = readable.number(each.column, "lowest") %}
        WHEN {{ feature }} = {{ key }} AND lowest = highest THEN {{ lowest }}
        WHEN {{ feature }} = {{ key }} THEN {{ sql.concat(sql.concat(lowest, "' to '"), readable.number(each.column, "highest")) }}
    {% endfor %}
        ELSE {{ readable.number_of(exact, feature, "number_%d" % place) }}
    END) AS value_{{ place }},
{% endfor %}
    n AS {{ sql.quote("count") }},
{% for place in places %}
    CASE WHEN column_{{ place }} IS NOT NULL THEN {{ sql.whole("total_%d" % place) }} END AS total_{{ place }},
    CASE WHEN column_{{ place }} IS NOT NULL THEN {{ group.ratio("n", sql.double("NULLIF(total_%d, 0)" % place)) }} END AS share_{{ place }},
{% endfor %}
{% if details %}
    leader AS rule_id, number_1, number_2, number_3,
{% endif %}
    {{ sql.double("score") }} AS score,
    verdict
FROM totalled
JOIN titles ON title_rule = leader
{% for place in places %}
LEFT JOIN labels AS label_{{ place }} ON label_{{ place }}.feature = feature_{{ place }} AND label_{{ place }}.number = number_{{ place }}
{% endfor %}
WHERE verdict IN ({% for verdict in verdicts %}{{ sql.string(verdict) }}{{ ", " if not loop.last }}{% endfor %})
{% if tallies %}

UNION ALL

{{ sql.literal_rows(schema, tallies) }}
{% endif %}
