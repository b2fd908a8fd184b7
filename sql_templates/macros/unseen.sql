{# The score of a row in one combination, where it may be in a cell that the model never saw. #}
{% import "macros/cells.sql" as cell %}

{# Conditions on a feature's value in `earlier`. Each is empty if it can never hold. #}
{% macro is_outside(feature, model) -%}
    {%- if feature.id in model.extents -%}
    earlier.{{ feature.measure }} NOT BETWEEN {{ sql.literal(model.extents[feature.id][0]) }} AND {{ sql.literal(model.extents[feature.id][1]) }}
    {%- endif %}
{%- endmacro %}

{% macro is_later(feature, model) -%}
    {%- if feature.column.kind.temporal and feature.id in model.extents -%}
    earlier.{{ feature.measure }} > {{ sql.literal(model.extents[feature.id][1]) }}
    {%- endif %}
{%- endmacro %}

{# A key to join a context on. It is NULL for the many rows whose cell is known, which spares the lookup. #}
{% macro if_unseen(own, rule_id) %}CASE WHEN {{ own }}.score IS NULL THEN {{ rule_id }} END{% endmacro %}

{# `own` is the row's cell. Each of `sides` holds SQL: the `text` and `number` of its value, the usual
   cell of its `context`, when its date is `later` than any that was fitted, and the `excuses` for a
   context that was never seen. `number` is empty where the side cannot be a measurement. #}
{% macro score(model, own, sides) -%}
    {%- if model.method == "classic" %}COALESCE({{ own }}.score, 1)
    {%- else %}
        {%- set each = [] %}{% for side in sides %}{{ each.append(_odds(side)) or "" }}{% endfor -%}
        CASE
        {% for later in sides | map(attribute="later") | select %}
        WHEN {{ later }} THEN NULL
        {% endfor %}
        WHEN {{ own }}.score IS NOT NULL THEN {{ own }}.score
        {# Odds of -1 say that a side has nothing to go by. If all do, the score is NULL. #}
        ELSE 1 - 1 / NULLIF(1 + {{ sql.double(sql.greatest(each)) }}, 0)
        END
    {%- endif %}
{%- endmacro %}

{% macro _odds(side) -%}
    {%- set context = side.context ~ "." -%}
        CASE
            WHEN {{ context }}rule_id IS NULL THEN CASE WHEN {{ side.excuses | select | join(" OR ") or "1 = 0" }} THEN -1 ELSE 2 END
    {% if side.number %}
            WHEN {{ context }}measured = 0 THEN {{ context }}new_odds
            WHEN {{ side.number }} IS NOT NULL AND {{ context }}reach IS NOT NULL THEN {{ cell.distance_odds(side.number, context) }}
            WHEN {{ side.text }} IS NULL THEN 0
    {% endif %}
            ELSE {{ context }}new_odds
        END
{%- endmacro %}
