{# Each rule's most notable groups, to draw and to list: outliers, local clusters, then the biggest. #}
WITH sizes AS (
    SELECT rule_id, COALESCE(n, 0) AS size_n, COUNT(*) AS alike FROM {{ groups }} AS judged GROUP BY rule_id, COALESCE(n, 0)
),

{# Most groups are too small to come first, and so need no sorting. #}
smallest AS (
    SELECT rule_id AS smallest_rule, MIN(size_n) AS smallest_n
    FROM (
        SELECT rule_id, size_n, SUM(alike) OVER (PARTITION BY rule_id ORDER BY size_n DESC) - alike AS bigger FROM sizes
    ) AS counted
    WHERE bigger < {{ most }}
    GROUP BY rule_id
)

SELECT {{ columns | join(", ") }}
FROM (
    SELECT
        judged.*,
        ROW_NUMBER() OVER (
            PARTITION BY rule_id
            ORDER BY CASE WHEN score IS NULL OR score > {{ sql.literal(cut) }} THEN 0 WHEN is_cluster = 1 THEN 1 ELSE 2 END,
                n DESC, value_number, value_text, first_number, first_text, second_number, second_text
        ) AS place
    FROM {{ groups }} AS judged
    JOIN smallest ON smallest_rule = rule_id
    WHERE score IS NULL OR score > {{ sql.literal(cut) }} OR is_cluster = 1 OR COALESCE(n, 0) >= smallest_n
) AS ranked
WHERE place <= {{ most }}
