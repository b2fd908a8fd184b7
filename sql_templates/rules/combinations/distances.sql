{# How many rows of each rule lie how far outside the middle half of their context. A distance is
   rounded down to a band, and there are `bands` of them each time that it doubles. #}
SELECT rule_id, band, {{ sql.whole("SUM(n)") }} AS n
FROM (
    SELECT rule_id, n, CASE WHEN beyond > 0 THEN FLOOR({{ bands }} * LN(beyond / spread) / LN(2) - 1e-9) END AS band
    FROM {{ described }}
    WHERE beyond IS NOT NULL AND spread IS NOT NULL
) AS banded
GROUP BY rule_id, band
