{# The rows of the sample that are not the twin of a flagged one. #}
{% import "macros/values.sql" as value %}
SELECT ROW_NUMBER() OVER () AS sample_row, {{ value.names(features) }}
FROM {{ sample }}
WHERE hash({{ value.names(features) }}) NOT IN (SELECT hash({{ value.names(features) }}) FROM {{ flagged }})
