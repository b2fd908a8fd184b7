{# The table of violations, in which the many findings of a rule that gathers them are one.
   Its `n` is how many they were, and its usual value is the commonest. #}
{% from "macros/findings.sql" import finding_id %}
WITH {{ sql.literal_table("labels", {"rule_id": "integer", "gathered": "text"}, rules | fields(["id", "gathered"])) }},

causes AS (
    SELECT rule_id, gathered, cause, COUNT(DISTINCT flagged_row) AS rows
    FROM {{ lines }}
    JOIN labels USING (rule_id)
    WHERE is_decided = 0
    GROUP BY rule_id, gathered, cause
),

many AS (
    SELECT rule_id, gathered, COUNT(*) AS causes, first(cause ORDER BY rows DESC, cause) AS commonest
    FROM causes
    GROUP BY rule_id, gathered
    HAVING COUNT(*) > {{ most }}
),

gathered AS (
    SELECT
        lines.* REPLACE (
            list_transform(cause, lambda each: {'name': each.name, 'label': gathered, 'is_text': false}) AS cause,
            causes AS n,
            array_to_string(list_transform(commonest, lambda each: each.label), ', ') AS usual_text
        )
    FROM {{ lines }} AS lines
    JOIN many USING (rule_id)
    WHERE is_decided = 0
)

SELECT * REPLACE ({{ finding_id() }} AS finding_id) FROM gathered
UNION ALL BY NAME
SELECT * FROM {{ lines }} WHERE is_decided = 1 OR rule_id NOT IN (SELECT rule_id FROM many)
