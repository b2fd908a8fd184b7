{# Over counted.sql, for every rule on a combination. #}
{% import "macros/groups.sql" as groups %}

{# Whether a date of the row is later than all that were fitted, and whether a number of its context
   is outside them. Each is empty if it can never hold. #}
{% macro _is_later(rule, at) -%}
    {%- for feature in rule.features if feature.column.kind.temporal and feature.alias in at.extents %}
        {{- feature.number }} > {{ sql.literal(at.extents[feature.alias][1]) }}{{ " OR " if not loop.last }}
    {%- endfor %}
{%- endmacro %}
{% macro _is_outside(rule, at) -%}
    {%- for feature in rule.context if feature.alias in at.extents %}
        {%- set low, high = at.extents[feature.alias] %}
        {{- feature.number }} NOT BETWEEN {{ sql.literal(low) }} AND {{ sql.literal(high) }}{{ " OR " if not loop.last }}
    {%- endfor %}
{%- endmacro %}

{# The score of a row, given that of a group which its context never had. #}
{% macro looked_up(rule, at, unseen) -%}
    CASE
    {% if _is_later(rule, at) %}
            WHEN {{ _is_later(rule, at) }} THEN NULL
    {% endif %}
            WHEN {{ at.own }}.score IS NOT NULL THEN {{ at.own }}.score
            WHEN {{ at.context }}.rule_id IS NOT NULL THEN {{ unseen }}
    {% if rule.new_context_score is not none %}
        {% if _is_outside(rule, at) %}
            WHEN {{ _is_outside(rule, at) }} THEN NULL
        {% endif %}
            ELSE {{ sql.literal(rule.new_context_score) }}
    {% endif %}
        END
{%- endmacro %}

{% macro score(rule, at) %}{{ looked_up(rule, at, at.context ~ ".new_score") }}{% endmacro %}

{# Whether the value's other rows are mostly in contexts where it is common. #}
{% macro has_home(at) -%}
    (2 * {{ at.value }}.home_n > {{ at.value }}.value_n - COALESCE({{ at.own }}.n, 0))
{%- endmacro %}

{# How much rarer the value is among the other rows of its context than among all rows. Half a row of
   the table's mix is added, so that a small context says little. #}
{% macro surprise(rule, at) -%}
    {%- set share = groups.ratio("COALESCE(%s.value_n, 1)" % at.value, rule.source_rows) -%}
    {%- set others = sql.greatest(["COALESCE(%s.n, 0) - 1" % at.own, 0]) -%}
    LN((COALESCE({{ at.context }}.total, 1) - 0.5) * {{ share }} / ({{ others }} + 0.5 * {{ share }}))
{%- endmacro %}

{# Another context mends the row only if the value is at home in one. #}
{% macro against(rule, feature, at) -%}
    {%- if feature == rule.target %}{{ surprise(rule, at) }}
    {%- else %}CASE WHEN {{ has_home(at) }} THEN {{ surprise(rule, at) }} END{% endif %}
{%- endmacro %}

{% macro finding(rule, feature, at) -%}
    {%- if feature == rule.target -%}
    CASE
        WHEN probe_value_text IS NULL AND probe_value_number IS NULL THEN 'missing'
        WHEN {{ at.value }}.value_n IS NULL THEN 'new_value'
        WHEN {{ has_home(at) }} THEN 'contradiction'
        ELSE 'rare_value'
    END
    {%- else %}'contradiction'{% endif %}
{%- endmacro %}
