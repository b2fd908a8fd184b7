{# The rows of each load, and today. #}
SELECT load_id, COUNT(*) AS n, MAX({{ sql.double(sql.days("CURRENT_DATE")) }}) AS today
FROM (SELECT {{ id }} AS load_id FROM {{ rows }}) AS loads
GROUP BY load_id
