{# The counts of all rules. `plain` is how many plain contexts a line stands for, and 0 in a group. #}
SELECT counts.*, {{ sql.whole(0) }} AS plain
FROM (
{{ counts }}
) AS counts
{% for table in tables %}
UNION ALL
SELECT * FROM {{ table }}
{% endfor %}
