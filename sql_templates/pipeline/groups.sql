{# What each kind has judged, and the groups that were decided wrong and so were not judged. #}
{% import "macros/groups.sql" as groups %}
{% for query in judged %}
SELECT * FROM (
{{ query }}
) AS judged_{{ loop.index }}
UNION ALL
{% endfor %}
SELECT
{{ groups.judged(total="total", is_usual=0) }}
FROM (
    SELECT {{ groups.counted }}, SUM(n) OVER ({{ groups.by_context }}) AS total
    FROM {{ counts }}
    WHERE {{ "rule_id IN (%s)" % decided | join(", ") if wrong else "1 = 0" }}
) AS counts
{% if wrong %}
WHERE {{ wrong }} = 1
{% endif %}
