{# The keys of the first few rows of each finding in `ids`, as text. #}
{% set fields = keys | join(", ") %}
WITH examples AS (
    SELECT DISTINCT finding_id, {{ fields }}
    FROM {{ lines }}
    WHERE finding_id IN (SELECT unnest({{ ids | list }}))
)

SELECT finding_id{% for field in keys %}, {{ sql.text(field) }}{% endfor %}

FROM examples
QUALIFY ROW_NUMBER() OVER (PARTITION BY finding_id ORDER BY {{ fields }}) <= {{ most }}
ORDER BY finding_id{% for field in keys %}, examples.{{ field }}{% endfor %}
