{# Rows in long form: a line for each row and each of the table `rules`, whose id is `line_rule`. #}
{% import "macros/groups.sql" as group %}

{# Each line with the values by which its rule looks the row up. #}
{% macro probes(tests, rows) %}
probes AS (
    SELECT
        earlier.*,
    {% for name, (kind, choices) in tests.probes.items() %}
        {{ group.chosen("line_rule", choices, kind) }} AS probe_{{ name }},
    {% endfor %}
        line_rule
    FROM {{ rows }} AS earlier
    CROSS JOIN rules
    {% if sql.fence() %}
    {{ sql.fence() }}
    {% endif %}
)
{%- endmacro %}

{# The line's group as `own`, and the usual group of its context as `context`. #}
{% macro joins(groups, unseen_only=false) %}
    LEFT JOIN (SELECT * FROM {{ groups }} AS judged_groups) AS own ON {{ sql.join_on([
        ("line_rule", "own.rule_id", "id"),
        ("probe_first_text", "own.first_text", "text"), ("probe_first_number", "own.first_number", "number"),
        ("probe_second_text", "own.second_text", "text"), ("probe_second_number", "own.second_number", "number"),
        ("probe_value_text", "own.value_text", "text"), ("probe_value_number", "own.value_number", "number"),
    ]) }}
    LEFT JOIN (SELECT * FROM {{ groups }} AS judged_groups WHERE is_usual = 1) AS context ON {{ sql.join_on([
        ("CASE WHEN own.score IS NULL THEN line_rule END" if unseen_only else "line_rule", "context.rule_id", "id"),
        ("probe_first_text", "context.first_text", "text"), ("probe_first_number", "context.first_number", "number"),
        ("probe_second_text", "context.second_text", "text"), ("probe_second_number", "context.second_number", "number"),
    ]) }}
{% endmacro %}
