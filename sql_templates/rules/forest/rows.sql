{# The forest's numbers in each row of the source. `carried` lists fields to keep as key_0, ... #}
{% import "rules/forest/macros.sql" as macros %}
SELECT
{% for field in carried %}
        {{ sql.column(field) }} AS key_{{ loop.index0 }},
{% endfor %}
{% if place is defined %}
        {{ macros.place(place) }} AS place,
{% endif %}
{{ macros.numbers(features) }}
    FROM {{ source.read() }}
