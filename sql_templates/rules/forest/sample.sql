{# A sample of the rows that can be scored. #}
{% import "macros/draw.sql" as draw %}
{% import "rules/forest/macros.sql" as macros %}
SELECT place{% for _ in features %}, x_{{ loop.index0 }}{% endfor %}

FROM (
    SELECT
        {{ draw.mixed(source, prime) }} AS mixed,
        {{ macros.place(place) }} AS place,
{{ macros.numbers(features) }}
    FROM {{ source.read() }}
) AS drawn
WHERE {{ draw.is_drawn(prime, cut) }} AND {{ macros.is_complete(features) }}
{# The draw is no limit if many rows share a key. #}
LIMIT {{ most }}
