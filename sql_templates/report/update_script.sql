{% from "report/mending.sql" import new_value, picks %}
-- Mends the wrong cells of {{ title }}. Each statement tests the values for which its rows were
-- flagged, so running it twice, or after someone has changed them, does no harm.
{% for step in steps %}

UPDATE {{ origin.relation }}
SET {% for edit in step.edits %}{{ sql.quote(edit.column.field) }} = {{ new_value(edit, plain) }}{{ ", " if not loop.last }}{% endfor %}

WHERE {{ picks(step, keys, origin, "\n  ") }};
{% endfor %}
