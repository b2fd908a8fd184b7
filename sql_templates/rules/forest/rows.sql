{# The forest's numbers in each row of the source. `carried` maps more names to SQL over it. #}
{% import "rules/forest/macros.sql" as macros %}
SELECT
{% for name, field in carried.items() %}
        {{ field }} AS {{ name }},
{% endfor %}
{% if place is defined %}
        {{ macros.place(place) }} AS place,
{% endif %}
{{ macros.numbers(features) }}
    FROM {{ source.read() }}
