{# Part of labels.sql: from `paired` to `scored`, in at most four LEFT JOINs however many combinations
   there are. Each row becomes a line for each combination, and is put together again at the end. #}
{% import "macros/stacked.sql" as stacked %}
{% import "macros/unseen.sql" as unseen %}

{# 1 if the slot's feature meets a condition of macros/unseen.sql. #}
{% macro meets(slot, condition) -%}
    CASE feature_{{ slot }}
    {%- for feature in model.features_in(slot) if condition(feature, model) %} WHEN {{ feature.id }} THEN CASE WHEN {{ condition(feature, model) }} THEN 1 END
    {%- endfor %} WHEN -1 THEN 0 END
{%- endmacro %}

{# `routine` has the rules for which a new context is no surprise, and the third side of each pair. #}
{% set rows, routine = [], [] %}
{% for number in checked %}
    {% set rules = model.rules_of(number) %}
    {{- rows.append([number] + (rules | map(attribute="target.id") | list + [none])[:3]) or "" -}}
    {% for side in range(3) if side >= rules | length or rules[side].thresholds.new_contexts %}{{ routine.append(3 * number + side) or "" }}{% endfor %}
{% endfor %}

{% set sides = [] %}
{% for slot in stacked.slots %}
    {% set excuses = ["3 * id + %d IN (%s)" % (loop.index0, routine | join(", ") or -1)] %}
    {% for other in stacked.slots if other != slot %}{{ excuses.append("outside_%d = 1" % other) or "" }}{% endfor %}
    {{- sides.append({
        "text": "value_%d_text" % slot,
        "number": "value_%d_number" % slot,
        "context": "context_%d" % slot,
        "later": "later_%d = 1" % slot,
        "excuses": excuses,
    }) or "" -}}
{% endfor %}

{% set kept = ["row_id"] + (model.parts if details else []) %}
{% for _ in carried %}{{ kept.append("carried_%d" % loop.index) or "" }}{% endfor %}
{{ sql.literal_table("combinations", dict.fromkeys(["id", "feature_1", "feature_2", "feature_3"], "integer"), rows) }},

identified AS (
    SELECT paired.*, {{ sql.row_identity() }} AS row_id FROM paired
),

{# Spark derives a constraint from each CASE, and doubles it for each of its columns that is named
   later. So `kept` comes first, and the ids of the features are not passed on. #}
stacked AS (
    SELECT
        {{ kept | join(", ") }},
{{ stacked.values(model) }}
    {% for slot in stacked.slots if with_contexts %}
        {{ meets(slot, unseen.is_outside) }} AS outside_{{ slot }},
        {{ meets(slot, unseen.is_later) }} AS later_{{ slot }},
    {% endfor %}
        id
    FROM identified AS earlier
    CROSS JOIN combinations
    {{ sql.fence() }}
),

judged AS (
    SELECT
        {{ kept | join(", ") }}, id,
        {# Here -1 stands for a combination that cannot judge the row. #}
        COALESCE({{ "own.score, 0" if training else unseen.score(model, "own", sides) ~ ", -1" }}) AS own_score
    FROM stacked
    {% if training and outliers is not string %}
    {{ stacked.join_cell("(%s)" % sql.lookup_rows(outlier_schema, outliers)) }}
    {% else %}
    {{ stacked.join_cell("(SELECT * FROM %s WHERE rule_id = 3 * combination)" % (outliers if training else cells)) }}
    {% endif %}
    {% if with_contexts %}
{{ stacked.join_contexts("(SELECT * FROM %s)" % cells, unseen_only=true) }}
    {% endif %}
),

scored AS (
    SELECT
        {{ kept | join(", ") }},
    {% for number in checked if details and not training %}
        NULLIF(SUM(CASE WHEN id = {{ number }} THEN own_score ELSE 0 END), -1) AS score_{{ number }},
    {% endfor %}
        MAX(CASE WHEN own_score > 0 THEN own_score ELSE 0 END) AS row_score
    FROM judged
    {# Nearly all scores are 0, and one line is enough to keep the row. #}
    WHERE own_score <> 0 OR id = {{ checked[0] }}
    GROUP BY {{ kept | join(", ") }}
)
