SELECT * FROM {{ suspects }} WHERE flagged_row IN (SELECT flagged_row FROM {{ blamed }})
