{# A forest reads its columns as the doubles x_0, x_1, ... One that is not a finite number is NULL. #}
{% import "macros/values.sql" as value %}

{% macro numbers(features) -%}
{% for feature in features %}
        {{ value.number(feature.column) }} AS x_{{ loop.index0 }}{{ ",\n" if not loop.last }}
{%- endfor %}
{%- endmacro %}

{% macro is_complete(features) -%}
    {% for _ in features %}x_{{ loop.index0 }} IS NOT NULL{{ " AND " if not loop.last }}{% endfor %}
{%- endmacro %}

{# Where a row stands in the chart of scores. `by` is a numeric key, SQL for a row id, or none. #}
{% macro place(by) -%}
    {{ sql.double(by or "NULL") if by is none or by is string else value.number(by) }}
{%- endmacro %}

{% macro score(forest, path) -%}
    POWER({{ sql.literal(2.0) }}, {{ sql.double(path) }} / {{ sql.literal(-forest.halving) }})
{%- endmacro %}
