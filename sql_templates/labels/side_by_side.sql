{# Part of labels.sql: from `paired` to `scored`, with LEFT JOINs of its own for each combination. #}
{% import "macros/unseen.sql" as unseen %}

{% macro cells_of(rule, alias, usual=false) -%}
    LEFT JOIN (
    {% if training and outliers is not string %}
        {{ sql.lookup_rows(outlier_schema, outliers | selectattr(0, "eq", rule.id) | list) }}
    {% else %}
        SELECT * FROM {{ outliers if training else cells }} WHERE {{ "is_usual = 1" if usual else "rule_id = %d" % rule.id }}
        {# A constant would take the place of the key that spares the lookup. #}
        {% if usual and not sql.joins_by_index %}
            AND rule_id = {{ rule.id }}
        {% endif %}
        {# An index is used only up to the first of its columns that the join leaves open. #}
        {% for name in ("first", "second") if sql.joins_by_index %}
            {% if loop.index > rule.context | length %}
            AND {{ name }}_text IS NULL AND {{ name }}_number IS NULL
            {% elif not rule.context[loop.index0].ordered %}
            AND {{ name }}_number IS NULL
            {% endif %}
        {% endfor %}
    {% endif %}
    {% set keys = [(unseen.if_unseen("cell_%d" % rule.combination, rule.id), alias ~ ".rule_id", "id")] if usual else [] %}
    {% for feature in rule.context + (() if usual else (rule.target,)) %}
        {% set name = "value" if feature == rule.target else "first" if loop.first else "second" %}
        {% for kind in ("text", "number")[:feature.parts | length] %}
            {{- keys.append(("earlier.%s_%d" % (kind, feature.id), "%s.%s_%s" % (alias, name, kind), kind)) or "" -}}
        {% endfor %}
    {% endfor %}
    ) AS {{ alias }} ON {{ sql.join_on(keys) }}
{% endmacro %}

{% macro score(number) -%}
    {%- set sides = [] -%}
    {%- for rule in model.rules_of(number) -%}
        {%- set excuses = [] -%}
        {%- for feature in rule.context %}{{ excuses.append(unseen.is_outside(feature, model)) or "" }}{% endfor -%}
        {{- sides.append({
            "text": "earlier.text_%d" % rule.target.id,
            "number": "earlier.number_%d" % rule.target.id if rule.measured else "",
            "context": "context_%d" % rule.id,
            "later": unseen.is_later(rule.target, model),
            "excuses": ["1 = 1"] if rule.thresholds.new_contexts else excuses,
        }) or "" -}}
    {%- endfor -%}
    {{ unseen.score(model, "cell_%d" % number, sides) }}
{%- endmacro %}

{% set steps = checked | batch(sql.max_joins // (4 if with_contexts else 1)) | list %}
{# Where few rows are left, keeping them costs less than planning all the joins as one. #}
{% set kept = "MATERIALIZED " if fingerprints and outliers is string and steps[1:] else "" %}
joined_0 AS {{ kept }}(
    SELECT * FROM paired
),
{% for numbers in steps %}

joined_{{ loop.index }} AS {{ kept }}(
    SELECT
        earlier.*,
    {% for number in numbers %}
        {{ "COALESCE(cell_%d.score, 0)" % number if training else score(number) }} AS score_{{ number }}{{ "," if not loop.last }}
    {% endfor %}
    FROM joined_{{ loop.index0 }} AS earlier
    {% for number in numbers %}
    {{ cells_of(model.rules_of(number)[0], "cell_%d" % number) }}
        {%- for rule in model.rules_of(number) if with_contexts %}
    {{ cells_of(rule, "context_%d" % rule.id, usual=true) }}
        {%- endfor %}
    {% endfor %}
    {{ sql.fence() if not (training and loop.last) }}
),
{% endfor %}

{% set highest = ["base_score"] %}
{% for numbers in checked | batch(50) %}
    {% set terms = ["base_score"] %}
    {% for number in numbers %}{{ terms.append("COALESCE(score_%d, 0)" % number) or "" }}{% endfor %}
    {{- highest.append(sql.greatest(terms)) or "" -}}
{% endfor %}
scored AS (
    SELECT joined.*, {{ sql.greatest(highest) if checked else "base_score" }} AS row_score
    FROM joined_{{ steps | length }} AS joined
)
