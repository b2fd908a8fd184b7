{# Part of check.sql: from `labelled` to `told`, which has each flagged row's rule, column and values. #}
{% import "macros/readable.sql" as readable %}
flagged AS (
    SELECT labelled.*, score AS row_score, {{ sql.row_number() }} AS flagged_row FROM labelled WHERE label = -1
),

-- What each rule says of each value of a flagged row.
evidence AS (
{{ evidence }}
),

{{ sql.literal_table("claims", {"claim_cell": "integer", "width": "integer", "is_target": "integer", "column_name": "text", "claim": "text"}, cells) }},

-- Each row is told by the value that breaks the most rules, less what the others say for it.
weighed AS (
    SELECT
        evidence.*, width, is_target, column_name, claim,
        SUM(CASE WHEN score > {{ sql.literal(model.cut) }} THEN {{ sql.literal(one_cause) }} WHEN against < 0 THEN against ELSE 0 END)
            OVER (PARTITION BY flagged_row, place) AS suspicion
    FROM evidence
    JOIN claims ON claim_cell = cell
),

ranked AS (
    SELECT
        weighed.*,
        ROW_NUMBER() OVER (
            PARTITION BY flagged_row
            ORDER BY SIGN(width - 1), suspicion DESC, is_target DESC, COALESCE(sureness, 0) DESC, cell
        ) AS choice,
        -- Another value of the same rule that is as suspect leaves the right one in doubt.
        LEAD(suspicion) OVER (PARTITION BY flagged_row, rule_id ORDER BY suspicion DESC, is_target DESC) AS rival
    FROM weighed
    WHERE score > {{ sql.literal(model.cut) }}
),

told AS (
    SELECT
        {{ keys | join(", ") }}, row_score, claim, column_name,
        CASE place
    {% for place, feature in features.items() %}
            WHEN {{ place }} THEN {{ readable.value(feature) }}
    {% endfor %}
            WHEN -1 THEN {{ sql.text("NULL") }}
        END AS cell_value,
        CASE WHEN sureness >= {{ sql.literal(promise) }} AND (rival IS NULL OR rival < suspicion) THEN
            COALESCE(expected_text, {{ readable.number_of(features, "place", "expected_number") }})
        END AS expected
    FROM ranked
    WHERE choice = 1
),
