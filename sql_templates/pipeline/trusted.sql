{# The counts of some rules, without the groups that were decided wrong. #}
{% import "macros/groups.sql" as groups %}
(
    SELECT {{ groups.counted }}
    FROM {{ counts }}
    WHERE rule_id IN ({{ rules | map(attribute="id") | join(", ") }})
    {% if wrong %}
        AND {{ wrong }} = 0
    {% endif %}
)
