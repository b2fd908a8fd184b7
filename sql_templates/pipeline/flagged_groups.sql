{# How many groups, and rows in them, are outliers. A row counts once for each combination. #}
SELECT COUNT(*), {{ sql.whole("COALESCE(SUM(%s), 0)" % sql.quote("count")) }}
FROM (
{{ outliers }}
) AS outliers
