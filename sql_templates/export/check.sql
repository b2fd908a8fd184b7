{# A line for each flagged row. The load fails when there are more lines than `rows_allowed`. #}
{% from "export/refusal.sql" import refusal %}
{% from "pipeline/limit.sql" import rows_allowed %}
{% set no_text = sql.text("NULL") %}
WITH {% if groups_query %}{{ groups }} AS (
{{ groups_query }}
),

{% endif %}labelled AS (
{{ labels }}
),

{% if evidence %}
{% include "export/told.sql" %}
{% else %}
told AS (
    SELECT
        {{ keys | join(", ") }}, score AS row_score,
        CASE score
    {% for test in tests.all %}
            WHEN {{ test.name }} THEN {{ sql.string(claims[test.id]) }}
    {% endfor %}
            WHEN -1 THEN {{ no_text }}
        END AS claim
    FROM labelled
    WHERE label = -1
),
{% endif %}

verdict AS (
    SELECT rows_checked, CASE WHEN rows_checked = 0 THEN 0 ELSE {{ rows_allowed(model, "rows_checked") }} END AS rows_allowed
    FROM (SELECT COUNT(score) AS rows_checked FROM labelled) AS counted
)

SELECT
{% for field, name in keys.items() %}
    {{ field }} AS {{ sql.quote(name) }},
{% endfor %}
    -1 AS label, row_score AS score, rows_checked, rows_allowed,
{% if evidence %}
    column_name AS {{ sql.quote("column") }}, cell_value AS {{ sql.quote("value") }}, expected,
{% endif %}
    claim AS {{ sql.quote("rule") }}
FROM told
CROSS JOIN verdict

UNION ALL

SELECT {{ "NULL, " * keys | length }}-1, 1, rows_checked, rows_allowed, {{ (no_text ~ ", ") * 3 if evidence }}'a load has rows'
FROM verdict
WHERE rows_checked = 0
{% if model.counted %}
    -- Counts that were made for other rules or bins would give wrong labels in silence.
    OR (SELECT {{ refusal("MIN(layout) <> %d" % model.layout, "The cells are those of another model. Export it again.") }} FROM {{ groups }} AS judged_groups) <> 0
{% endif %}
