{# Which load a row belongs to. `loads` is a Loads of rules/loads/loads.py. #}
{% import "macros/values.sql" as value %}
{% set day_long = 86400000000.0 %} {# microseconds #}

{# From the text or the number of its column. #}
{% macro _id(loads, x) -%}
    {%- if not loads.feature.ordered %}COALESCE({{ x }}, '')
    {%- else %}COALESCE({{ sql.double("FLOOR(%s / %s)" % (x, sql.literal(day_long))) if loads.by_day else x }}, -1){% endif %}
{%- endmacro %}

{# In a row that was read, and in a row of the source, whose `column` it is. #}
{% macro id(loads) %}{{ _id(loads, loads.feature.number if loads.feature.ordered else loads.feature.text) }}{% endmacro %}
{% macro source_id(loads, column) -%}
    {{ _id(loads, value.number(column) if loads.feature.ordered else value.text(column)) | replace(sql.column(column.field), sql.quote(column.field)) }}
{%- endmacro %}

{# Days since 1970. #}
{% macro day(loads, id) %}{{ id if loads.unit == 1 else "FLOOR(%s / %s)" % (id, sql.literal(day_long)) }}{% endmacro %}

{# What the newest load is picked by: the bare column where that is exact, so that partitions are pruned. #}
{% macro mark(loads, column) -%}
    {{ sql.quote(column.field) if column.kind in ("date", "integer", "big integer", "text") else source_id(loads, column) }}
{%- endmacro %}
{% macro newest(loads, column, relation) -%}
    {%- set own = mark(loads, column) -%}
    {%- if column.kind.ordered %}SELECT MAX({{ own }}) FROM {{ relation }}
    {%- else %}SELECT MAX({{ own }}) FROM {{ relation }} WHERE LENGTH({{ own }}) = (SELECT MAX(LENGTH({{ own }})) FROM {{ relation }}){% endif %}
{%- endmacro %}

{% macro among(id, ids) %}{{ id }} IN ({% for each in ids %}{{ sql.literal(each) }}{{ ", " if not loop.last }}{% endfor %}){% endmacro %}

{# What is counted of an ordered column: a time in hours and, given its load's `day`, from that. #}
{% macro measure(rule, day) -%}
    {%- set x = rule.target.number -%}
    {{ sql.double("FLOOR(%s / %s)" % (x, sql.literal(day_long / 24))) if rule.is_time else x }}
    {%- if day %} - {{ "24 * " if rule.is_time }}{{ day }}{% endif %}
{%- endmacro %}
