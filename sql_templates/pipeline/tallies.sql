{# For each load, the rows that meet each of `conditions`. #}
SELECT
    load__id AS load_id,
{% for name, condition in conditions.items() %}
    COUNT(CASE WHEN {{ condition }} THEN 1 END) AS {{ name }},
{% endfor %}
    COUNT(*) AS copies
FROM {{ labelled }}
GROUP BY load__id
