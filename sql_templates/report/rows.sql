{# One line for each suspect cell, worst first. `keys` maps each key's field to its name. #}
SELECT
{% for field, name in keys.items() %}
    {{ field }} AS {{ sql.quote(name) }},
{% endfor %}
    column_name AS "column", value, expected, score, finding_id
FROM {{ lines }} AS lines
ORDER BY round(lines.score, 9) DESC{% for field in keys %}, lines.{{ field }}{% endfor %}, lines.column_name
