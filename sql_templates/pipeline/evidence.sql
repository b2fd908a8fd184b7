{# What every rule says of every cell that it may blame, in the rows of `suspects`. #}
{% import "macros/groups.sql" as group %}
{% import "macros/lines.sql" as lines %}
WITH {{ sql.literal_table("rules", {"line_rule": "integer"}, tests.all | fields(["id"])) }},

{{ sql.literal_table("cells", {"cell": "integer", "cell_rule": "integer", "place": "integer"}, cells | fields(["id", "rule_id", "place"])) }},

{{ lines.probes(tests, suspects) }}

SELECT
    {{ carried | join(", ") }}, cell, line_rule AS rule_id, place,
    {{ group.chosen("line_rule", tests.line_scores(tests.all), "float") }} AS score,
{% for name, (kind, choices) in said.items() %}
    {{ group.chosen("cell", choices, kind) }} AS {{ name }},
{% endfor %}
    own.is_usual AS is_usual, own.n AS n, {{ "known" if new_data else "own" }}.value_n AS value_n,
    COALESCE(own.total, context.total) AS total,
    COALESCE(own.usual_n, context.usual_n) AS usual_n,
    CASE WHEN own.usual_n IS NULL THEN context.usual_text ELSE own.usual_text END AS usual_text,
    CASE WHEN own.usual_n IS NULL THEN context.usual_number ELSE own.usual_number END AS usual_number,
    context.usual_low AS usual_low, context.usual_high AS usual_high
FROM probes
{{ lines.joins(groups) }}
{% if new_data %}
    LEFT JOIN (
        SELECT rule_id, value_text, value_number, MAX(value_n) AS value_n, MAX(home_n) AS home_n
        FROM {{ groups }} AS judged
    {% if few %}
        JOIN (SELECT DISTINCT line_rule, probe_value_text, probe_value_number FROM probes) AS wanted ON {{ sql.join_on([
            ("line_rule", "judged.rule_id", "id"),
            ("probe_value_text", "judged.value_text", "text"), ("probe_value_number", "judged.value_number", "number"),
        ]) }}
    {% endif %}
        GROUP BY rule_id, value_text, value_number
    ) AS known ON {{ sql.join_on([
        ("line_rule", "known.rule_id", "id"),
        ("probe_value_text", "known.value_text", "text"), ("probe_value_number", "known.value_number", "number"),
    ]) }}
{% endif %}
    JOIN cells ON cell_rule = line_rule
