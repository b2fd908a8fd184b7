{# One line for each row and combination that it breaks, with the count and shares of its cell. #}
{% import "macros/stacked.sql" as stacked %}
{% import "macros/readable.sql" as readable %}
{% import "macros/cells.sql" as cell %}
{% set slots = stacked.slots %}
WITH {{ readable.bins(model) }},

{{ readable.combinations(model) }},

stacked AS (
    SELECT
    {% for field in keys %}
        {{ field }},
    {% endfor %}
        combinations.*,
{{ stacked.values(model) }}
        CASE id{% for number in model.checked %} WHEN {{ number }} THEN score_{{ number }}{% endfor %} WHEN -1 THEN score END AS broken_score
    FROM (
{{ labels }}
    ) AS flagged
    CROSS JOIN combinations
    {{ sql.fence() }}
),

counted AS (
    SELECT
        stacked.*,
        COALESCE(own.n, 0) AS n,
    {% for slot in slots %}
        {# A cell that is confirmed wrong is no part of its contexts' totals. #}
        CASE WHEN feature_{{ slot }} IS NOT NULL THEN COALESCE(context_{{ slot }}.total, 0) + COALESCE(own.n * own.is_wrong, 0) END AS total_{{ slot }}{{ "," if not loop.last }}
    {% endfor %}
    FROM stacked
    {{ stacked.join_cell(cells) }}
{{ stacked.join_contexts(cells) }}
    WHERE broken_score > {{ sql.literal(model.cut) }}
)

SELECT
{% for field, name in keys.items() %}
    {{ field }} AS {{ sql.quote(name) }},
{% endfor %}
    title AS combination,
{% for slot in slots %}
    column_{{ slot }},
    {{ readable.value(model.features, "feature_%d" % slot, "value_%d" % slot) }} AS value_{{ slot }},
{% endfor %}
    n AS {{ sql.quote("count") }},
{% for slot in slots %}
    total_{{ slot }}, {{ cell.ratio("n", "CASE total_%d WHEN 0 THEN 1 ELSE total_%d END" % (slot, slot)) }} AS share_{{ slot }},
{% endfor %}
    broken_score AS score
FROM counted
{% for slot in slots %}
{{ readable.join_bins("feature_%d" % slot, "value_%d" % slot) }}
{% endfor %}
