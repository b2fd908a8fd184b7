{# The worst suspect cells, with their rows' `keys` as text. Those of the findings in `ids` come first. #}
SELECT finding_id, column_name, value, expected{% for field in keys %}, {{ sql.text(field) }}{% endfor %}

FROM {{ lines }} AS lines
ORDER BY finding_id IN (SELECT unnest({{ ids | list }})) DESC, round(score, 9) DESC{% for field in keys %}, lines.{{ field }}{% endfor %}, column_name
LIMIT {{ most }}
