{# A line for each flagged row, and for each figure of the load that is unusual.
   The load fails when there are more lines than `rows_allowed`. #}
{% from "export/refusal.sql" import refusal %}
{% from "pipeline/allowance.sql" import rows_allowed %}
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

-- The rules on the load as a whole. The tables below know them by these ids.
{{ sql.literal_table("load_rules", {"load_rule": "integer", "load_column": "text", "load_claim": "text"}, changes) }},

{% for name, query in steps.items() %}
{{ name }} AS (
{{ query }}
),

{% endfor %}
{% set no_number = sql.double("NULL") %}
{% set values = ["column_name", "cell_value", "expected"] if evidence else [] %}
rows_and_figures AS (
    SELECT
        {{ (keys | list + ["row_score", "claim"] + values) | join(", ") }},
        {{ no_text }} AS figure, {{ no_number }} AS part, {{ no_number }} AS most, 0 AS fails
    FROM told
    UNION ALL
    SELECT
        {{ "NULL, " * keys | length }}1,
        COALESCE(load_claim, CASE figure WHEN 'rows' THEN 'a load has rows' ELSE 'the model can judge the load' END),
{% if evidence %}
    {% set lead = sql.concat("figure", "': '") %}
        load_column, {{ sql.concat(lead, sql.text("part / NULLIF(whole, 0)")) }}, {{ sql.concat(lead, sql.text("usual")) }},
{% endif %}
        figure, part, most, fails
    FROM verdicts
    LEFT JOIN load_rules ON load_rule = rule_id
),

verdict AS (
    SELECT
        rows_and_figures.*,
        {{ sql.whole("COALESCE(MAX(CASE WHEN figure = '%s' THEN part END) OVER (), 0)" % ("judged" if model.ranking else "rows")) }} AS rows_checked,
        {{ rows_allowed(" OVER ()") }} AS rows_allowed
    FROM rows_and_figures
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
FROM verdict
WHERE figure IS NULL OR fails = 1 AND figure NOT IN ('broken', 'flagged')
{% if model.counted %}
    -- Counts that were made for other rules or bins would give wrong labels in silence.
    OR (SELECT {{ refusal("MIN(layout) <> %d" % model.layout, "The cells are those of another model. Export it again.") }} FROM {{ groups }} AS judged_groups) <> 0
{% endif %}
