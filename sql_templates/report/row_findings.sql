{# The findings of the rows whose `key` reads like this, each with the cell that it blames. #}
SELECT DISTINCT finding_id, column_name, expected
FROM {{ lines }}
WHERE {% for name, text in key.items() %}{{ sql.text(name) }} = {{ sql.string(text) }}{{ " AND " if not loop.last }}{% endfor %}

ORDER BY ALL
