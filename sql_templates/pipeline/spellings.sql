{# How a file most often writes each number that is expected. Files are read in DuckDB. #}
{% import "macros/values.sql" as value %}
{% for place, feature in features.items() %}
SELECT {{ place }} AS place, number, arg_max(typed, (n, typed)) AS typed
FROM (
    SELECT {{ value.number(feature.column) }} AS number, {{ sql.column(feature.column.typed_as) }} AS typed, COUNT(*) AS n
    FROM {{ source.relation }}
    GROUP BY ALL
)
WHERE number IN (SELECT expected_number FROM {{ blamed }} WHERE place = {{ place }})
GROUP BY number
UNION ALL
{% endfor %}
{{ sql.literal_rows(schema, []) }}
