{# Whether a row holds a value. People read this, so it is as plain as it can be
   while it still compares values as macros/values.sql does. #}
{% import "macros/values.sql" as value %}
{% macro _is_missing(x, origin, missing) -%}
    {%- if missing and not origin.in_database -%}
    ({{ x }} IS NULL OR {{ sql.text(x) }} IN ({% for mark in missing %}{{ sql.string(mark) }}{{ ", " if not loop.last }}{% endfor %}))
    {%- else %}{{ x }} IS NULL{% endif %}
{%- endmacro %}
{% macro _has_text(x, column, text, origin) -%}
    {%- if origin.untyped or (column.kind == "text" and not origin.in_database) %}{{ x }}
    {%- else %}{{ value.text(column) }}{% endif %} = {{ sql.string(text) }}
{%- endmacro %}
{% macro _is_within(field, column, bounds, origin) -%}
    {%- set x = "TRY_CAST(%s AS %s)" % (field, column.type) if origin.untyped else field -%}
    {%- for operator, number, text in bounds -%}
        {%- if not column.kind.temporal %}{{ sql.double(sql.decimal_double(sql.stored(x, column.type))) if column.kind == "decimal" else sql.double(sql.short_float(x)) if column.is_short_float and not column.plain_cast else x }} {{ operator }} {{ sql.literal(number) }}
        {%- elif origin.in_database %}{{ value.number(column) }} {{ operator }} {{ sql.literal(number) }} /* {{ text }} */
        {%- else %}{{ x }} {{ operator }} {{ sql.string(text) }}
        {%- endif %}{{ " AND " if not loop.last }}
    {%- endfor -%}
    {#- A bin with an open end holds neither infinity nor NaN. #}
    {%- if bounds | length == 1 and bounds[0].operator != "=" and column.kind in sql.odd_kinds and not column.kind.temporal %}
 AND {{ ("NOT " ~ sql.is_odd(sql.stored(x, column.type), column.kind)).removeprefix("NOT NOT ") }}
    {%- endif %}
{%- endmacro %}
{% macro holds(condition, origin, missing=()) -%}
    {%- set column, text, bounds = condition %}
    {%- set x = sql.quote(column.field) %}
    {{- _is_within(x, column, bounds, origin) if bounds else _is_missing(x, origin, missing) if text is none else _has_text(x, column, text, origin) }}
{%- endmacro %}
