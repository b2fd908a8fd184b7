{# The lines of verdict.sql as one number, which the flagged rows pass only if the check fails. #}
{% macro rows_allowed(over="") -%}
    {%- set is_limit = "figure IN ('broken', 'flagged')" %}
    {%- set failed_at = "MIN(CASE WHEN fails = 1 AND %s THEN most WHEN fails = 1 THEN 0 END)%s" % (is_limit, over) %}
    {%- set highest = "MAX(CASE WHEN %s THEN most WHEN figure = 'listed' THEN part END)%s" % (is_limit, over) -%}
    {{ sql.whole("FLOOR(COALESCE(%s, %s, 0) + 1e-9)" % (failed_at, highest)) }}
{%- endmacro %}
{% if verdicts is defined %}
SELECT {{ rows_allowed() }} FROM {{ verdicts }}
{% endif %}
