{# Each distinct row keeps its share of its copies. A hash of its values rounds that up or down. #}
{% import "macros/values.sql" as value %}
WITH distinct_rows AS (
    SELECT {{ parts | join(", ") }}, COUNT(*) AS n
    FROM (
        SELECT
{{ value.read(features) }}
        FROM {{ source.read() }}
    ) AS source_values
    GROUP BY {{ parts | join(", ") }}
),

drawn AS (
    SELECT
        {{ parts | join(", ") }},
        FLOOR({{ sql.double("n * %d + %s" % (cut, sql.modulo(sql.digest(sql.text(sql.fingerprint(parts))), prime))) }} / {{ prime }}) AS copies
    FROM distinct_rows
)

SELECT * FROM drawn WHERE copies > 0
