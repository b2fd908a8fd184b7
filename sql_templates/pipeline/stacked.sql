{# Part of labels.sql: from `observed` to `tested`, in two joins however many rules there are. Each
   row becomes a line for each counted rule, and is put together again at the end. #}
{% import "macros/groups.sql" as group %}
{% import "macros/lines.sql" as lines %}
{% set kept = (outputs | list + (tests.observer.schema | list if details else [])) %}
{{ sql.literal_table("rules", {"line_rule": "integer"}, tests.counted | fields(["id"])) }},

identified AS (
    SELECT
        observed.*,
    {% for test in tests.conditions %}
        {{ test.score }} AS {{ test.name }},
    {% endfor %}
        {{ sql.row_identity() }} AS row_id
    FROM observed
),

{{ lines.probes(tests, "identified") }},

judged AS (
    SELECT
    {% for name in kept %}
        {{ name }},
    {% endfor %}
    {% for test in tests.conditions %}
        {{ test.name }},
    {% endfor %}
        row_id, line_rule,
        {# Here -1 stands for a rule that cannot judge the row. #}
        COALESCE({{ group.chosen("line_rule", tests.line_scores(tests.counted), "float") }}, -1) AS line_score
    FROM probes
    {{ lines.joins(groups, unseen_only=true) }}
),

{% set kept = kept + tests.conditions | map(attribute="name") | list %}
tested AS (
    SELECT
    {% for name in kept %}
        {{ name }},
    {% endfor %}
    {% for test in tests.counted %}
        -- {{ test.note }}
        NULLIF(SUM(CASE WHEN line_rule = {{ test.id }} THEN line_score ELSE 0 END), -1) AS {{ test.name }}{{ "," if not loop.last }}
    {% endfor %}
    FROM judged
    {# Nearly all scores are 0, and one line is enough to keep the row. #}
    WHERE line_score <> 0 OR line_rule = {{ tests.counted[0].id }}
    GROUP BY {{ (["row_id"] + kept) | join(", ") }}
),
