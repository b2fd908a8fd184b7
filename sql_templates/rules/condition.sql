{# Over rule.sql, for a rule that a row obeys or breaks by itself. Only `broken` must be written. #}

{# 1 in a row that breaks the rule, 0 in one that obeys it, and NULL where it cannot say. #}
{% macro broken(rule) %}{% endmacro %}

{# For a rule `across_rows`: a SELECT of how many of `rows` have `obeyed` it, and how many `broken`. #}
{% macro tally(rule, rows) %}{% endmacro %}

{% macro score(rule, at) %}{{ rule.flag }} * {{ sql.literal(rule.score) }}{% endmacro %}

{% macro against(rule, feature, at) %}({{ rule.flag }} - 1) * {{ sql.literal(rule.support) }}{% endmacro %}
