{# Arithmetic on doubles that every engine does alike. #}

{# `per_unit` is 100 for cents. Without it, the number is left as it is. #}
{% macro rounded(x, per_unit) -%}
    {%- if per_unit %}(FLOOR({{ x }} * {{ sql.literal(per_unit) }} + {{ sql.literal(0.5) }}) / {{ sql.literal(per_unit) }})
    {%- else %}{{ x }}{% endif %}
{%- endmacro %}

{% macro in_days(x, day) %}{{ x if day == 1 else "FLOOR(%s / %s)" % (x, sql.literal(day)) }}{% endmacro %}
