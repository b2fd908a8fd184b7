SELECT finding_columns, finding_values FROM {{ findings }} WHERE finding_id = {{ sql.string(id) }} LIMIT 1
