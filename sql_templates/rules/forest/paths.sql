{# The SELECT `rows`, with each row's path length summed over the trees. It is NULL where a number
   is missing. This is the one template that scores, for every caller. #}
{% import "rules/forest/macros.sql" as macros %}

{% macro walk(tree, start) -%}
    {%- set turns, length = tree.main_path(start) -%}
    {%- if turns -%}
        CASE{% for turn in turns %}{{ "\n" }}WHEN x_{{ turn.column }} {{ turn.operator }} {{ sql.literal(turn.threshold) }} THEN {{ walk(tree, turn.node) }}{% endfor %}{{ "\n" }}ELSE {{ length }} END
    {%- else %}{{ length }}{% endif %}
{%- endmacro %}

{# Engines limit the depth of a + b + ..., so the sum is a balanced tree. #}
{% macro total(trees) -%}
    {%- set half = trees | length // 2 -%}
    {%- if half %}({{ total(trees[:half]) }}
        + {{ total(trees[half:]) }})
    {%- else %}{{ walk(trees[0], 0) }}{% endif %}
{%- endmacro %}

{% set sums = forest.trees | batch([1, sql.max_nodes // forest.trees[0].nodes | length] | max) | applied(total) %}
{{ sql.walked(rows, macros.is_complete(forest.spreads), sums) }}
