{# The totals of coverage.sql. #}
SELECT {% for name in totals %}{{ sql.whole("COALESCE(SUM(%s), 0)" % name) }}{{ ", " if not loop.last }}{% endfor %} FROM {{ covered }}
