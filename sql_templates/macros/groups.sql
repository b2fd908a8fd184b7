{# Pieces for SQL over tables of groups. storage/groups.py says what their columns hold. #}

{% set context = "rule_id, first_text, first_number, second_text, second_number" %}
{% set counted = context ~ ", value_text, value_number, n, lowest, highest" %}
{% set by_context -%}
    PARTITION BY rule_id, first_text, {{ sql.partition_key("first_number") }}, second_text, {{ sql.partition_key("second_number") }}
{%- endset %}
{# Joins a group to the totals of its value. Their names differ, or ClickHouse would rename both. #}
{% set is_own_value -%}
    own_rule = rule_id AND {{ sql.same("own_text", "value_text", "''") }} AND {{ sql.same("own_number", "value_number", 0) }}
{%- endset %}
{# Snowflake and Redshift have no WINDOW clause. #}
{% set over_context = "OVER (%s)" % by_context | trim %}

{# A rule's id, and what is observed of its features in their slots. #}
{% macro slots(rule) -%}
    {{ sql.whole(rule.id) }} AS rule_id,
        {{ slot("first", rule.context[0] if rule.context else none) }},
        {{ slot("second", rule.context[1] if rule.context[1:] else none) }},
        {{ slot("value", rule.target) }}
{%- endmacro %}
{% macro slot(name, feature) -%}
    {{ feature and feature.observed_text or sql.text("NULL") }} AS {{ name }}_text, {{ feature and feature.observed_number or sql.double("NULL") }} AS {{ name }}_number
{%- endmacro %}

{# The select list of judged groups. Name the columns that the rule has, each with its SQL. #}
{% macro judged() %}
    {{ counted }},
{% for name, kind in {
    "total": "integer", "value_n": "integer", "home_n": "integer", "is_usual": "integer",
    "usual_text": "text", "usual_number": "float", "usual_n": "integer", "sureness": "float",
    "usual_low": "float", "usual_high": "float", "low": "float", "high": "float", "reach": "float",
    "is_cluster": "integer", "new_score": "float", "score": "float",
}.items() %}
    {{ sql.cast(kwargs.get(name, "NULL"), kind) }} AS {{ name }}{{ "," if not loop.last }}
{% endfor %}
{% endmacro %}

{# Some fields of each rule as the table `name`, with the rule's id as `fitted_id`. #}
{% macro fitted(name, rules, fields) -%}
    {{ sql.literal_table(name, dict({"fitted_id": "integer"}, **fields), rules | fields(["id"] + fields | list)) }}
{%- endmacro %}

{% macro is_missing(slot) %}({{ slot }}_text IS NULL AND {{ slot }}_number IS NULL){% endmacro %}
{% macro ratio(part, whole) %}({{ sql.double(part) }} / ({{ whole }})){% endmacro %}
{% macro score(odds) %}(1 - 1 / (1 + {{ sql.double(odds) }})){% endmacro %}

{# One of several expressions. `choices` maps each to the values of `id` that choose it. #}
{% macro chosen(id, choices, kind) -%}
    {%- if choices -%}
    CASE
    {% for expression, ids in choices.items() %}
            WHEN {{ id }} {{ "IN (%s)" % ids | join(", ") if ids[1:] else "= %d" % ids[0] }} THEN {{ expression }}
    {% endfor %}
        END
    {%- else %}{{ sql.cast("NULL", kind) }}{% endif %}
{%- endmacro %}
