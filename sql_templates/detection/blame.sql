{# Which column of each flagged pattern is wrong.

   Every rule gives evidence about its target column. A broken combination speaks against the column
   if a commoner value there would mend it. An intact one speaks for it, by as much as the context
   makes this value likelier than chance, since a change would break that too; but against it if no
   other row is in its cell, by how near it came to breaking. Each broken combination then blames
   its most suspect column, or all that tie. #}
{% import "macros/values.sql" as value %}
{% import "macros/cells.sql" as cell %}
{% set cut = sql.literal(model.cut) %}
WITH {{ cell.rules(model) }},

patterns AS (
    SELECT DISTINCT pattern{{ ", " if model.features }}{{ value.names(model.features) }}
    {%- if new_data %}{% for number in model.checked %}, score_{{ number }}{% endfor %}{% endif %}

    FROM {{ patterns }}
),

probes AS (
    SELECT
        pattern, rule_id, combination, target_column,
    {% for slot in ("first", "second", "value") %}
        {{ value.pick("rules.%s_feature" % slot, model.features, "text") }} AS {{ slot }}_text,
        {{ value.pick("rules.%s_feature" % slot, model.features, "number") }} AS {{ slot }}_number,
    {% endfor %}
    {% if new_data %}
        COALESCE(CASE combination{% for number in model.checked %} WHEN {{ number }} THEN score_{{ number }}{% endfor %} WHEN -1 THEN 0 END, 0) AS score,
    {% endif %}
        measured
    FROM patterns
    CROSS JOIN rules
    {{ sql.fence() }}
),

{% set context = "contexts" if new_data else "cells" %}
evidence AS (
    SELECT
        probes.*,
    {% if new_data %}
        COALESCE(cells.n, 0) AS n,
        COALESCE(cells.side_score, CASE
            WHEN probes.measured = 0 OR probes.value_text IS NOT NULL THEN {{ cell.score("contexts.new_odds") }}
            WHEN probes.value_number IS NOT NULL AND contexts.reach IS NOT NULL
                THEN {{ cell.score(cell.distance_odds("probes.value_number", "contexts.")) }}
        END, 0) AS side_score,
        COALESCE(known.value_n, 0) AS value_n,
        COALESCE(known.is_stray, 1) AS is_stray,
    {% else %}
        cells.score, cells.n, cells.side_score, cells.value_n, cells.is_stray,
    {% endif %}
        COALESCE({{ context }}.total, 0) AS total,
        COALESCE({{ context }}.usual_n, 0) AS usual_n,
        {{ context }}.usual_text, {{ context }}.usual_number, {{ context }}.low, {{ context }}.high, {{ context }}.reach
    FROM probes
    LEFT JOIN {{ cells }} AS cells ON cells.rule_id = probes.rule_id
        AND {{ value.agree("cells", "probes", ["first", "second", "value"]) | trim }}
    {% if new_data %}
    LEFT JOIN {{ cells }} AS contexts ON contexts.rule_id = probes.rule_id AND contexts.is_usual = 1
        AND {{ value.agree("contexts", "probes", ["first", "second"]) | trim }}
    LEFT JOIN (SELECT DISTINCT rule_id, value_text, value_number, value_n, is_stray FROM {{ cells }}) AS known
        ON known.rule_id = probes.rule_id
        AND {{ value.agree("known", "probes", ["value"]) | trim }}
    {% endif %}
),

sized AS (
    SELECT
        evidence.*,
        {{ sql.greatest(["n", 1]) }} AS here,
        {{ cell.ratio(sql.greatest(["value_n", 1]), model.rows) }} AS overall,
        CASE WHEN measured = 1 AND value_number IS NOT NULL THEN 1 ELSE 0 END AS is_measure,
        CASE WHEN measured = 1 AND reach IS NOT NULL AND value_number NOT BETWEEN low AND high THEN 1 ELSE 0 END AS is_far,
        CASE WHEN is_stray = 1 AND value_n <= usual_n AND value_n <= {{ [4, model.rows // 50] | max }} THEN 1 ELSE 0 END AS is_rare
    FROM evidence
),

weighed AS (
    SELECT
        sized.*,
        CASE
            WHEN score <= {{ cut }} THEN
                CASE WHEN n > 1 THEN -{{ sql.greatest([0, "LN((n - 1) / (total * overall))"]) }} ELSE {{ mend }} * score END
            WHEN usual_n <= n THEN 0
            WHEN measured = 1 AND value_text IS NULL AND value_number IS NULL THEN 0
            ELSE {{ mend }}
                + LN(total * CASE WHEN is_rare = 1 AND is_measure = 0 THEN 1 ELSE overall END / here)
                + (1 - is_measure) * {{ cell.ratio("usual_n", "total") }}
                + CASE WHEN side_score > {{ cut }} THEN 1 ELSE side_score END
        END AS weight
    FROM sized
),

suspected AS (
    SELECT weighed.*, SUM(weight) OVER (PARTITION BY pattern, target_column) AS suspicion
    FROM weighed
),

broken AS (
    SELECT
        suspected.*,
        {# A column whose change cannot mend the combination is blamed only if none can. #}
        suspicion - CASE WHEN weight = 0 THEN 1000 ELSE 0 END AS standing
    FROM suspected
    WHERE score > {{ cut }}
),

accused AS (
    SELECT
        broken.*,
        {# The side that the cell surprises most may not be the one that is blamed. #}
    {% for name, column in {"rule": "rule_id", "text": "usual_text", "number": "usual_number", "n": "usual_n", "total": "total"}.items() %}
        FIRST_VALUE({{ column }}) OVER surest AS surest_{{ name }},
    {% endfor %}
        MAX(standing) OVER (PARTITION BY pattern, combination) AS top_standing
    FROM broken
    WINDOW surest AS (PARTITION BY pattern, combination ORDER BY measured, {{ cell.ratio("usual_n", "total + 3") }} DESC, rule_id)
),

ranked AS (
    SELECT
        accused.*,
        MAX(score) OVER (PARTITION BY pattern, target_column) AS cell_score,
        {# A wrong cell is told by the rule that is surest of what it should be. #}
        ROW_NUMBER() OVER (
            PARTITION BY pattern, target_column
            ORDER BY is_measure, is_far DESC, is_measure * COALESCE(high - low, 0),
                {{ cell.ratio("usual_n", "total + 3") }} DESC, rule_id
        ) AS place
    FROM accused
    WHERE standing > top_standing - {{ tie }}
)

SELECT
    pattern, rule_id, first_text, first_number, second_text, second_number, value_text, value_number,
    n, total, usual_n, usual_text, usual_number, low, high, cell_score AS score,
    surest_rule, surest_text, surest_number, surest_n, surest_total,
    CASE
        WHEN is_far = 1 THEN 'out_of_range'
        WHEN value_n = 0 THEN 'new_value'
        WHEN is_rare = 1 THEN 'rare_value'
        ELSE 'contradiction'
    END AS kind
FROM ranked
WHERE place = 1
