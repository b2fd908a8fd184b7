{# What the scripts share. A step is some rows, and the edits to make in them. #}
{% from "report/conditions.sql" import holds %}

{% macro _has_key(keys, values) -%}
    {%- for key in keys %}{{ sql.quote(key.field) }} {{ "IS NULL" if values[loop.index0] is none else "= " ~ _literal(key, values[loop.index0]) }}{{ " AND " if not loop.last }}{% endfor %}
{%- endmacro %}

{% macro _literal(key, value) %}{{ value | upper if key.kind == "boolean" else sql.literal(value) }}{% endmacro %}

{% macro picks(step, keys, origin, break) -%}
    {%- for condition in step.values %}{{ holds(condition, origin) }}{{ break ~ "AND " if keys or not loop.last }}{% endfor %}
    {%- if keys | length == 1 and (none,) not in step.keys -%}
        {{ sql.quote(keys[0].field) }} IN ({% for (value,) in step.keys %}{{ _literal(keys[0], value) }}{{ "" if loop.last else "," ~ break ~ "    " if loop.index % 10 == 0 else ", " }}{% endfor %})
    {%- elif keys -%}
        ({% for values in step.keys %}{{ _has_key(keys, values) }}{{ break ~ "    OR " if not loop.last }}{% endfor %})
    {%- elif origin.where %}{{ break }}AND (
{{ origin.where }}
)
    {%- endif %}
{%- endmacro %}

{% macro new_value(edit, plain) -%}
    {%- set kind = edit.column.kind %}
    {%- if not edit.new %}NULL
    {%- elif kind == "boolean" %}{{ edit.new | upper }}
    {%- elif kind.temporal %}{{ sql.typed(edit.standard.replace(" UTC", "+00:00"), kind) }}
    {%- elif kind.ordered %}{{ plain(edit.standard or edit.new) }}
    {%- else %}{{ sql.string(edit.new) }}{% endif %}
{%- endmacro %}
