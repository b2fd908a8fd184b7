-- {{ stamp }} for {{ sql.title }}.
-- It counts the training rows again, and rebuilds the tables of cells, outliers and inliers.
-- The rules, bins, thresholds and decisions stay as they were exported.

{% if sql.transactional %}
BEGIN;
{% endif %}
{% for statement in sql.snapshot %}
{{ statement }};
{% endfor %}
{% for name, value in sql.export_tuning.items() %}
SET LOCAL {{ name }} = {{ value }};
{% endfor %}
{% for name, query in steps.items() %}

    {% if not sql.temporary_tables %}
DROP TABLE IF EXISTS {{ name }};
    {% endif %}
CREATE {{ "TEMPORARY " if sql.temporary_tables }}TABLE {{ name }}{{ sql.table_options }} AS
{{ query }};
    {% if sql.analyze(name) %}
{{ sql.analyze(name) }};
    {% endif %}
{% endfor %}
{% for suffix, table in tables.items() %}

    {# Emptied rather than dropped where it can be, so that grants and views on it last. #}
    {% if sql.transactional %}
CREATE TABLE IF NOT EXISTS {{ table }} (
        {% for name, kind in schemas[suffix].items() %}
    {{ sql.field(name) }} {{ sql.types[kind] }}{{ "," if not loop.last }}
        {% endfor %}
);
{# Someone else's table lacks these columns, which ends the transaction before any harm. #}
DELETE FROM {{ table }} WHERE {{ "new_score IS NULL OR layout" if suffix == "cells" else "share_3 IS NULL OR verdict" }} IS NOT NULL;
INSERT INTO {{ table }}
    {% else %}
DROP TABLE IF EXISTS {{ table }};
CREATE TABLE {{ table }}{{ sql.table_options }} AS
    {% endif %}
{{ queries[suffix] }};
{% endfor %}
{% if sql.analyze(tables.cells) %}
{{ sql.analyze(tables.cells) }};
{% endif %}

{% for name in steps %}
DROP TABLE {{ name }};
{% endfor %}
{% if sql.transactional %}

COMMIT;
{% endif %}
