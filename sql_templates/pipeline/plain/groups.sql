{# The counts of a rule's plain contexts, each with the rows of its value: all, or those of `rows`. #}
{% import "macros/groups.sql" as group %}
{% import "macros/values.sql" as value %}
{% set hash, value_hash = sql.fingerprint(context), sql.fingerprint(rule.target.parts) %}
SELECT
    rule_id, first_text, first_number, second_text, second_number, value_text, value_number, n,
    {{ sql.double("NULL") }} AS lowest, {{ sql.double("NULL") }} AS highest, value_n
FROM (
    SELECT {{ group.slots(rule) }}, {{ sql.whole("SUM(n)") }} AS n, {{ hash }} AS context_hash, {{ value_hash }} AS value_hash
    FROM {{ scan }}
{% if rows %}
    WHERE {{ hash }} IN (SELECT {{ hash }} FROM {{ rows }})
{% endif %}
    GROUP BY {{ value.names(rule.features) }}
) AS counts
JOIN (
    SELECT {{ value_hash }} AS value_hash, {{ sql.whole("SUM(n)") }} AS value_n
    FROM {{ scan }}
{% if rows %}
    WHERE {{ value_hash }} IN (SELECT {{ value_hash }} FROM {{ rows }})
{% endif %}
    GROUP BY 1
) AS value_counts USING (value_hash)
WHERE NOT EXISTS (
    SELECT 1 FROM {{ groups }} AS judged
    WHERE judged.rule_id = {{ rule.id }} AND {{ sql.fingerprint(judged_context) }} = context_hash
)
