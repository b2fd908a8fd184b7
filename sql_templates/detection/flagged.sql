{# The flagged rows of coverage.sql, each as often as the source has it. #}
SELECT {{ columns | join(", ") }}
FROM (SELECT * FROM {{ covered }} WHERE label = -1) AS flagged
CROSS JOIN LATERAL generate_series(1, copies) AS repeated
