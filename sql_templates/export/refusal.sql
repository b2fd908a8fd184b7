{# 0 or, under `condition`, an error that shows `message`: plain SQL can raise one only by a cast. #}
{% macro refusal(condition, message) -%}
    {{ sql.whole("CASE WHEN %s THEN %s ELSE '0' END" % (condition, sql.string(message))) }}
{%- endmacro %}
