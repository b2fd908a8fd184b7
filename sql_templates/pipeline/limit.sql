{# How many of `rows` may be flagged. Without `fail_above` that is the usual rate, plus room for
   data that drifts or three standard deviations for chance, whichever is more. To add both would
   hide real errors in a small load. Where few are expected, chance is lopsided, and takes one row
   more. #}
{% macro rows_allowed(model, rows) -%}
    {%- set limit = model.settings.fail_above -%}
    {%- if limit is none -%}
        {%- set expected = "%s * %s" % (sql.literal(model.usual_rate), rows) -%}
        {%- set by_chance = "%s + 3 * SQRT(%s) + %s" % (expected, expected, sql.least([1, "100 * " ~ expected])) -%}
        {%- set by_drift = "%s * %s" % (sql.literal(model.drifted_rate), rows) -%}
        {{ sql.whole("FLOOR(%s)" % sql.greatest([by_chance, by_drift])) }}
    {%- elif limit.endswith("%") -%}
        {{ sql.whole("FLOOR(%s * %s / 100 + 1e-9)" % (sql.literal(limit[:-1] | float), rows)) }}
    {%- else %}{{ sql.whole(limit) }}{% endif %}
{%- endmacro %}
{% if rows is defined %}
SELECT {{ rows_allowed(model, rows) }}
{% endif %}
