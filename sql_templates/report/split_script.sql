{% from "report/mending.sql" import picks %}
-- Two views of {{ title }}: the rows that were flagged, and all the others that were checked.
-- Rows that come later count as good, unless they are like a flagged one.
{% for part, is_flagged in (("good", 0), ("flagged", 1)) %}

DROP VIEW IF EXISTS {{ views[part] }};

CREATE VIEW {{ views[part] }} AS
SELECT *
FROM {{ origin.relation }}
WHERE {{ is_flagged }} = CASE
    {% for step in steps %}
    WHEN {{ picks(step, keys, origin, "\n        ") }} THEN 1
    {% else %}
    WHEN 1 = 0 THEN 1
    {% endfor %}
    ELSE 0
END{{ " AND (\n%s\n)" % origin.where if origin.where }};
{% endfor %}
