SELECT DISTINCT load_id FROM {{ table }} WHERE {{ condition }}
