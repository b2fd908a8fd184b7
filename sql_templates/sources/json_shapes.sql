{# Each arrangement of keys that the objects have, in the order in which they first appear. #}
SELECT json_structure(c0) AS shape
FROM {{ lines }}
WHERE regexp_matches(c0, '\S')
GROUP BY shape
ORDER BY MIN(rowid)
