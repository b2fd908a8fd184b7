SELECT * FROM {{ groups }}
{% for query in queries %}
UNION ALL
{{ query }}
{% endfor %}
