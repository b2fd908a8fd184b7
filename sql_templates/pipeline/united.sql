{# The distinct lines of some tables. #}
{% for table in tables %}
SELECT DISTINCT * FROM {{ table }}{{ " UNION" if not loop.last }}
{% endfor %}
