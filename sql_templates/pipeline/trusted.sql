{# The counts of some rules, without the groups that were decided wrong. #}
{% import "macros/groups.sql" as groups %}
(
    SELECT {{ groups.counted }}, {{ "plain" if summarised else "0 AS plain" }}
    FROM {{ counts }}
    WHERE rule_id IN ({{ rules | map(attribute="id") | join(", ") }})
    {% if wrong %}
        AND {{ wrong }} = 0
    {% endif %}
)
