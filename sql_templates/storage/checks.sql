{# The latest checks. A table is compared with itself; files change names. #}
SELECT {% for name in columns %}{{ sql.field(name) }}{{ ", " if not loop.last }}{% endfor %}

FROM (
    SELECT recorded.*, ROW_NUMBER() OVER (ORDER BY run DESC) AS place
    FROM {{ history }} AS recorded
    WHERE {{ "rows_checked > 0" if with_rows else "1 = 1" }}{% if source %} AND source = {{ sql.string(source) }}{% endif %}

) AS numbered
WHERE place <= {{ most }}
ORDER BY run DESC
