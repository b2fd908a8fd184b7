{# The lines of all findings but those in `ids` or, if `only`, of just those. #}
(SELECT * FROM {{ lines }} WHERE finding_id {{ "" if only is defined else "NOT " }}IN (SELECT unnest(CAST({{ ids }} AS VARCHAR[]))))
