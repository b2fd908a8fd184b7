SELECT * FROM {{ table }} {{ "WHERE definition IS NOT NULL " if complete is defined }}ORDER BY revision DESC LIMIT 1
