{# The first few rows of each finding in `ids`: their `keys` and `features`, as text. #}
{% import "macros/readable.sql" as readable %}
SELECT
    own.finding_id,
{% for field in keys %}
    {{ sql.text(field) }},
{% endfor %}
{% for feature in features %}
    {{ readable.value(feature) }},
{% endfor %}
FROM (SELECT DISTINCT finding_id, flagged_row FROM {{ lines }} WHERE finding_id IN (SELECT unnest({{ ids | list }}))) AS own
JOIN {{ flagged }} AS flagged USING (flagged_row)
QUALIFY ROW_NUMBER() OVER (PARTITION BY own.finding_id ORDER BY {% for field in keys %}flagged.{{ field }}, {% endfor %}flagged_row) <= {{ most }}
ORDER BY own.finding_id{% for field in keys %}, flagged.{{ field }}{% endfor %}
