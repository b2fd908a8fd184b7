{# Numbers as people read them. #}

{% macro number(column, x) -%}
    {%- if column.kind == "date" %}{{ sql.date_text(x) }}
    {%- elif column.kind == "zoned timestamp" %}{{ sql.concat(sql.timestamp_text(x), "' UTC'") }}
    {%- elif column.kind.temporal %}{{ sql.timestamp_text(x) }}
    {%- else -%}
    CASE WHEN ABS({{ x }}) < 1e16 AND {{ x }} = ROUND({{ x }}) THEN {{ sql.text(sql.whole(x)) }} ELSE {{
        sql.short_float_text(x) if column.is_short_float and column.plain_cast else sql.text(x) }} END
    {%- endif %}
{%- endmacro %}

{# A number of whichever of `features` has the key `chosen`. #}
{% macro number_of(features, chosen, x) -%}
    CASE {{ chosen }}
    {% for key, feature in features.items() if feature.ordered %}
            WHEN {{ key }} THEN {{ number(feature.column, x) }}
    {% endfor %}
            WHEN -1 THEN {{ sql.text("NULL") }}
        END
{%- endmacro %}

{# The exact value of a feature, in a row that was read. #}
{% macro value(feature) -%}
    {%- if feature.ordered %}COALESCE({{ feature.text }}, {{ number(feature.column, feature.number) }})
    {%- else %}{{ feature.text }}{% endif %}
{%- endmacro %}
