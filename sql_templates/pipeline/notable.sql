{# Each rule's most notable groups, to draw and to list: outliers, local clusters, then the biggest. #}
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
) AS ranked
WHERE place <= {{ most }}
