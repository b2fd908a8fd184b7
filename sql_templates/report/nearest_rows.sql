{# For each finding in `ids`, a normal row with the same `context`. In the `blamed` column it has the
   expected value or, failing that, the commonest one. #}
{% import "macros/readable.sql" as readable %}
{% import "macros/values.sql" as value %}
{% set context_id = "hash(%s)" % (value.names(context) or 0) %}
WITH sought AS (
    SELECT DISTINCT ON (finding_id) finding_id, expected_text, expected_number, {{ context_id }} AS context_id
    FROM {{ lines }}
    JOIN {{ flagged }} USING (flagged_row)
    WHERE finding_id IN (SELECT unnest({{ ids | list }}))
    ORDER BY finding_id, flagged_row
),

choices AS (
    SELECT {{ context_id }} AS context_id, {{ value.names([blamed]) }}, MIN(sample_row) AS sample_row, COUNT(*) AS n
    FROM {{ normal }}
    GROUP BY ALL
),

commonest AS (
    SELECT context_id, arg_max(sample_row, (n, -sample_row)) AS sample_row FROM choices GROUP BY context_id
),

chosen AS (
    SELECT finding_id, COALESCE(choices.sample_row, commonest.sample_row) AS sample_row
    FROM sought
    JOIN commonest USING (context_id)
    LEFT JOIN choices ON choices.context_id = sought.context_id
        AND {{ blamed.text }} IS NOT DISTINCT FROM expected_text
        AND {{ blamed.number if blamed.ordered else "NULL" }} IS NOT DISTINCT FROM expected_number
        AND NOT {{ value.is_missing(blamed) }}
)

SELECT finding_id{% for feature in features %}, {{ readable.value(feature) }}{% endfor %}

FROM chosen
JOIN {{ normal }} USING (sample_row)
