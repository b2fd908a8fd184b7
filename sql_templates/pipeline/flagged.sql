{# The flagged rows of coverage.sql, each as often as the source has it. #}
SELECT ROW_NUMBER() OVER () AS flagged_row{% for name in columns %}, {{ name }}{% endfor %}

FROM (SELECT * FROM {{ covered }} WHERE label = -1) AS flagged
CROSS JOIN LATERAL generate_series(1, copies) AS repeated
