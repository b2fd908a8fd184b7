{# The lines of verdict.sql as one number, which the `flagged` rows pass only if the check fails. #}
SELECT {{ sql.whole("FLOOR(COALESCE(failed_at, %s) + 1e-9)" % sql.greatest(["COALESCE(highest, 0)", flagged])) }} AS rows_allowed
FROM (
    SELECT
        MIN(CASE WHEN fails = 0 THEN NULL WHEN figure IN ('broken', 'flagged') THEN most ELSE 0 END) AS failed_at,
        MAX(CASE WHEN figure IN ('broken', 'flagged') THEN most END) AS highest
    FROM {{ verdicts }}
) AS limits
