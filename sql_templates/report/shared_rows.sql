{# The share of the rows of the findings `ids` that one of `others` has too. #}
SELECT AVG(CAST(flagged_row IN (
    SELECT flagged_row FROM {{ lines }} WHERE finding_id IN (SELECT unnest(CAST({{ others }} AS VARCHAR[])))
) AS INTEGER))
FROM {{ lines }}
WHERE finding_id IN (SELECT unnest(CAST({{ ids }} AS VARCHAR[])))
