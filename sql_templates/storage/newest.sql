SELECT * FROM {{ table }} ORDER BY revision DESC LIMIT 1
