{# Values as people read them. `feature` is SQL for the id of the feature that a value belongs to. #}

{% macro number(features, feature, x) -%}
    CASE
    {%- for each in features if each.column.kind.temporal %}
        {%- set time = sql.date_text(x) if each.column.kind == "date" else sql.timestamp_text(x) %}
        WHEN {{ feature }} = {{ each.id }} THEN {{ sql.concat(time, "' UTC'") if each.column.kind == "zoned timestamp" else time }}
    {%- endfor %} WHEN ABS({{ x }}) < 1e16 AND {{ x }} = ROUND({{ x }}) THEN {{ sql.text(sql.whole(x)) }}
    {#- A 4-byte 0.1 is 0.10000000149011612 as a double. #}
    {%- for each in features if each.column.is_short_float and each.column.plain_cast %} WHEN {{ feature }} = {{ each.id }} THEN {{ sql.short_float_text(x) }}
    {%- endfor %} ELSE {{ sql.text(x) }} END
{%- endmacro %}

{# The value in the columns NAME_text and NAME_number. It needs `join_bins` under the same name. #}
{% macro value(features, feature, name) -%}
    COALESCE({{ name }}_text, {{ name }}_bin.label, {{ number(features, feature, name ~ "_number") }})
{%- endmacro %}

{% macro bins(model) -%}
    {{ sql.literal_table("bins", {"feature": "integer", "bin": "float", "label": "text"}, model.bin_labels) }}
{%- endmacro %}

{% macro join_bins(feature, name) -%}
    LEFT JOIN bins AS {{ name }}_bin ON {{ name }}_bin.feature = {{ feature }} AND {{ name }}_bin.bin = {{ name }}_number
{%- endmacro %}

{% macro combinations(model) %}
{% set rows = [] %}
{% for number in model.checked %}
    {% set features = model.combinations[number].features %}
    {% set names, ids = features | map(attribute="name") | list, features | map(attribute="id") | list %}
    {{- rows.append([number, names | join(", ")] + (names + [none])[:3] + (ids + [none])[:3]) or "" -}}
{% endfor %}
{{ sql.literal_table("combinations", {
    "id": "integer", "title": "text", "column_1": "text", "column_2": "text", "column_3": "text",
    "feature_1": "integer", "feature_2": "integer", "feature_3": "integer",
}, rows) }}
{%- endmacro %}
