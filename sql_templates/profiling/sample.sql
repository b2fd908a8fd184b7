{# The values of the rows that are drawn by their key, or else by their position. #}
{% import "macros/values.sql" as value %}
{% import "macros/draw.sql" as draw %}
SELECT {{ parts | join(", ") }}, 1 AS copies
FROM (
    SELECT
    {% if cut < prime %}
        {{ draw.mixed(source, prime) }} AS mixed,
    {% endif %}
{{ value.read(features) }}
    FROM {{ source.read() }}
) AS source_values
{% if cut < prime %}
WHERE {{ draw.is_drawn(prime, cut) }}
{% endif %}
