SELECT COUNT(DISTINCT flagged_row), COUNT(DISTINCT finding_id) FROM {{ lines }}
