-- {{ stamp }} for {{ sql.title }}. It changes no table.
-- It lists the rows that break the model. The load fails when there are more lines than rows_allowed.
{% if model.counted %}
-- It reads the table of cells that `sqlobod fit` or recount.sql has left.
{% endif %}

{% for name, value in sql.export_tuning.items() %}
SET {{ name }} = {{ value }};
{% endfor %}
{{ query }};
