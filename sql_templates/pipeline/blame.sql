{# Which cells of each row are wrong, and under which rule each is reported.

   Every rule gives evidence on its cells, and each broken rule blames the one that is most suspect in
   all, or all that tie. A rule with one cell leaves no doubt, and a cell that is known to be wrong
   explains every other rule that reads it. #}
WITH {{ sql.literal_table("cells", {
    "cell_id": "integer", "column_set": "integer", "width": "integer", "is_target": "integer", "is_decided": "integer", "lean": "float",
}, cells | fields(["id", "column_set", "width", "is_target", "is_decided", "lean"])) }},

evidence AS (
    SELECT
        given.*, column_set, width, is_target, is_decided, lean,
        CASE WHEN score > {{ sql.literal(cut) }} THEN 1 ELSE 0 END AS is_broken
    FROM {{ evidence }} AS given
    JOIN cells ON cell_id = cell
    WHERE score > {{ sql.literal(cut) }} OR against <> 0 OR is_target = 1 AND COALESCE(is_usual, 0) = 0 AND sureness > 0
),

known_wrong AS (
    SELECT DISTINCT flagged_row, place FROM evidence WHERE is_broken = 1 AND width = 1
),

{# A column that has plain errors is the likelier to have this one too. #}
spoilt_columns AS (
    SELECT place, LEAST({{ sql.literal(spoilt) }}, LN(COUNT(*)) / 2) AS prior FROM known_wrong GROUP BY place
),

explained AS (
    SELECT DISTINCT flagged_row, rule_id FROM evidence JOIN known_wrong USING (flagged_row, place)
),

{# Rules on the same columns tell one story, so they count once. #}
stories AS (
    SELECT
        flagged_row, place,
        MAX(CASE
            WHEN is_broken = 0 THEN against
            WHEN against IS NULL THEN 0
            ELSE {{ sql.literal(one_cause) }} + GREATEST(against, 0)
        END) + MAX(is_broken * lean * COALESCE(sureness, 1)) AS weight
    FROM evidence
    WHERE NOT EXISTS (
        SELECT 1 FROM explained WHERE explained.flagged_row = evidence.flagged_row AND explained.rule_id = evidence.rule_id
    )
    GROUP BY flagged_row, place, column_set
),

suspicions AS (
    SELECT flagged_row, place, SUM(weight) AS suspicion FROM stories GROUP BY flagged_row, place
),

broken AS (
    SELECT
        evidence.*,
        CASE
            WHEN known_wrong.place IS NOT NULL THEN 1e6
            {# A cell whose change cannot mend the rule is blamed only if none can. #}
            WHEN COUNT(against) OVER (PARTITION BY evidence.flagged_row, evidence.place, column_set) = 0 THEN -1e6 + is_target
            ELSE COALESCE(suspicion, 0) + COALESCE(prior, 0)
        END AS standing,
        CASE WHEN prior >= {{ sql.literal(spoilt) }} THEN 1 ELSE 0 END AS is_spoilt
    FROM evidence
    LEFT JOIN suspicions ON suspicions.flagged_row = evidence.flagged_row AND suspicions.place = evidence.place
    LEFT JOIN known_wrong ON known_wrong.flagged_row = evidence.flagged_row AND known_wrong.place = evidence.place
    LEFT JOIN spoilt_columns ON spoilt_columns.place = evidence.place
    {# A rule that let a known error pass may still know the right value. #}
    WHERE is_broken = 1 OR known_wrong.place IS NOT NULL AND is_target = 1 AND width > 1 AND COALESCE(is_usual, 0) = 0
),

ranked AS (
    SELECT broken.*, MAX(standing) OVER (PARTITION BY flagged_row, rule_id) AS top_standing FROM broken
),

doubted AS (
    SELECT
        ranked.*,
        SUM(CASE
            WHEN standing > top_standing - {{ sql.literal(tie) }} THEN 1
            WHEN standing > top_standing - LN({{ sql.literal(promise / (1 - promise)) }}) THEN is_spoilt
        END) OVER (PARTITION BY flagged_row, rule_id) AS doubted_cells
    FROM ranked
),

accused AS (
    SELECT * FROM doubted WHERE standing > top_standing - {{ sql.literal(tie) }}
),

{# A rule names the right value only if none of its other cells is in doubt. #}
offers AS (
    SELECT
        accused.*,
        CASE
            WHEN doubted_cells > 1 OR expected_text IS NULL AND expected_number IS NULL THEN 0
            ELSE COALESCE(sureness, 0)
        END AS offer
    FROM accused
),

best_offers AS (
    SELECT
        offers.*,
        FIRST_VALUE(expected_text) OVER surest AS best_text,
        FIRST_VALUE(expected_number) OVER surest AS best_number,
        FIRST_VALUE(offer) OVER surest AS best_offer
    FROM offers
    WINDOW surest AS (PARTITION BY flagged_row, place ORDER BY offer DESC, rule_id)
),

compared AS (
    SELECT
        best_offers.*,
        CASE
            WHEN expected_text IS NOT DISTINCT FROM best_text AND expected_number IS NOT DISTINCT FROM best_number THEN 0
            ELSE offer
        END AS rival_offer
    FROM best_offers
),

told AS (
    SELECT
        compared.*,
        MAX(score) OVER cell AS cell_score,
        MAX(is_broken * is_decided) OVER cell AS cell_decided,
        {# The odds of the best offer, against those of the best that names another value. #}
        CASE WHEN best_offer * (1 - MAX(rival_offer) OVER cell) * {{ sql.literal(1 - promise) }}
            >= (1 - best_offer) * {{ sql.literal(promise) }} AND best_offer > 0 THEN 1 ELSE 0 END AS is_promised,
        {# The simplest rule tells it, so that one cause in many contexts is one finding. #}
        ROW_NUMBER() OVER (
            PARTITION BY flagged_row, place
            ORDER BY is_broken DESC, is_decided, SIGN(rival_offer), width, offer DESC, ROUND(sureness * 1e3) DESC NULLS LAST, is_target DESC, ROUND(score * 1e9) DESC, rule_id
        ) AS choice
    FROM compared
    WINDOW cell AS (PARTITION BY flagged_row, place)
)

SELECT
    flagged_row, rule_id, place, cell_score AS score, kind, cell_decided AS is_decided,
    CASE WHEN is_promised = 1 THEN best_text END AS expected_text,
    CASE WHEN is_promised = 1 THEN best_number END AS expected_number,
    n, total, usual_n, usual_text, usual_number, usual_low, usual_high
FROM told
WHERE choice = 1
