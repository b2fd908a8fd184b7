{# How many groups of each rule have each size and kind of dissent, in contexts of each size. Python
   fits the rule's noise to this. Shares are rounded, so that it has few lines. #}
SELECT rule_id, dissent, is_usual, total, filled, others, dissent_n, n, share, {{ sql.whole("SUM(%s)" % sql.greatest(["plain", 1])) }} AS {{ sql.quote("groups") }}
FROM (
    SELECT
        rule_id, dissent, total, filled, dissent_n, n, plain,
        CASE WHEN place = 1 THEN 1 ELSE 0 END AS is_usual,
        CEIL(others * 100) / 100 AS others,
        CASE WHEN dissent = 'swapped' THEN POWER(1.2, CEIL(LN(share) / LN(1.2))) ELSE 0 END AS share
    FROM {{ described }}
    WHERE dissent IS NOT NULL
) AS rounded
GROUP BY rule_id, dissent, is_usual, total, filled, others, dissent_n, n, share
ORDER BY rule_id, dissent, is_usual, total, filled, others, dissent_n, n, share
