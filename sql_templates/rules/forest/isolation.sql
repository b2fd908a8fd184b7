{# Over rule.sql: a row's score comes from its path through the trees. #}
{% import "rules/forest/macros.sql" as macros %}

{% macro stage(rule, earlier) %}
    {% set forest = rule.forest %}
    {% set rows -%}
    SELECT
        earlier.*,
    {% for feature in rule.features %}
        {{ feature.number }} AS x_{{ loop.index0 }}{{ "," if not loop.last }}
    {% endfor %}
    FROM {{ earlier }} AS earlier
    {%- endset %}
    {% include "rules/forest/paths.sql" %}
{% endmacro %}

{% macro score(rule, at) %}{{ macros.score(rule.forest, rule.path) }}{% endmacro %}
