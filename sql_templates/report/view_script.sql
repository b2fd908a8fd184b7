{% from "report/mending.sql" import new_value, picks %}
-- A view of {{ title }} with its wrong cells mended. The rows themselves do not change.
-- A cell is mended only while its row has the values for which it was flagged.
DROP VIEW IF EXISTS {{ views.mended }};

CREATE VIEW {{ views.mended }} AS
SELECT
{% for name in origin.columns %}
    {% set cases %}
        {% for step in steps %}
            {% for edit in step.edits if edit.column.name == name %}
        WHEN {{ picks(step, keys, origin, "\n            ") }}
            THEN {{ new_value(edit, plain) }}
            {% endfor %}
        {% endfor %}
    {% endset %}
    {% if cases %}
    CASE
{{ cases }}        ELSE {{ sql.quote(name) }}
    END AS {{ sql.quote(name) }}{{ "," if not loop.last }}
    {% else %}
    {{ sql.quote(name) }}{{ "," if not loop.last }}
    {% endif %}
{% endfor %}
FROM {{ origin.relation }};
