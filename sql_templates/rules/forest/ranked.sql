{# The two paths between which a quantile lies. #}
SELECT path_length FROM {{ paths }} ORDER BY path_length LIMIT 2 OFFSET {{ rank }}
