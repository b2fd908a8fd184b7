{# Some figures of the checks from `first_run` on. #}
SELECT {{ columns | join(", ") }}
FROM {{ figures }}
WHERE run >= {{ first_run }} AND (
{% for rule_columns, figure, figure_of in keys %}
    {{ "OR " if not loop.first }}rule_columns = {{ sql.string(rule_columns) }} AND figure = {{ sql.string(figure) }} AND figure_of = {{ sql.string(figure_of) }}
{% endfor %}
)
ORDER BY run
