{# The cells of some combinations, biggest first. `cells` is detection/cells.sql, with positions. #}
SELECT
    combination_id, "count", score, verdict,
    value_1, position_1, value_2, position_2, value_3, position_3
FROM ({{ cells }})
WHERE combination_id IN ({{ numbers | join(", ") }})
ORDER BY combination_id, "count" DESC, position_1, value_1, position_2, value_2, position_3, value_3
