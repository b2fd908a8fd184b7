{# For each rule: its rows, those of its inliers, and the share of them that lies below the first
   jump in their counts. #}
{% import "macros/groups.sql" as groups %}
WITH {{ groups.fitted("thresholds", rules, {"jump_threshold": "float"}) }},

sizes AS (
    SELECT rule_id, n, CASE WHEN score > 0 THEN 0 ELSE 1 END AS is_inlier, SUM(n) AS held
    FROM (
{{ judged }}
    ) AS judged
    GROUP BY 1, 2, 3
),

steps AS (
    SELECT
        sizes.*,
        LEAD(n) OVER (PARTITION BY rule_id, is_inlier ORDER BY n) AS next_n,
        SUM(held) OVER (PARTITION BY rule_id, is_inlier ORDER BY n) AS held_below
    FROM sizes
)

SELECT
    rule_id,
    SUM(held),
    SUM(held * is_inlier),
    {{ groups.ratio("MIN(CASE WHEN is_inlier = 1 AND next_n > jump_threshold * n THEN held_below END)", sql.double("NULLIF(SUM(held * is_inlier), 0)")) }}
FROM steps
JOIN thresholds ON fitted_id = rule_id
GROUP BY rule_id
