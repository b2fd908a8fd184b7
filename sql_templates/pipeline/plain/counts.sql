{# A rule's groups in the contexts that are not plain, and then lines that each stand for `plain`
   contexts of one size. Those have a value only if it is among the groups too. What they lack is
   filled with both a text and a number, which no real value has. #}
{% import "macros/groups.sql" as groups %}
{% import "macros/values.sql" as value %}
{% set only = "only_%d" % rule.id %}
WITH mixed AS MATERIALIZED (
    SELECT {{ groups.slots(rule) }}, {{ sql.whole("SUM(n)") }} AS n, {{ sql.fingerprint(rule.target.parts) }} AS value_hash
    FROM {{ scan }}
    WHERE {{ sql.fingerprint(context) }} IN (SELECT context_hash FROM {{ contexts }} WHERE {{ only }} IS NULL)
    GROUP BY {{ value.names(rule.features) }}
),

mixed_values AS (
    SELECT DISTINCT value_hash, value_text, value_number FROM mixed
),

summary AS (
    SELECT value_hash, n, COUNT(*) AS plain
    FROM {{ contexts }}
    LEFT JOIN (SELECT value_hash FROM mixed_values) AS hashes ON value_hash = {{ only }}
    WHERE {{ only }} IS NOT NULL
    GROUP BY value_hash, n
)

SELECT
    rule_id, first_text, first_number, second_text, second_number, value_text, value_number, n,
    {{ sql.double("NULL") }} AS lowest, {{ sql.double("NULL") }} AS highest, {{ sql.whole(0) }} AS plain
FROM mixed
UNION ALL
SELECT
    {{ rule.id }}, '', ROW_NUMBER() OVER (), '', 0,
    CASE WHEN summary.value_hash IS NULL THEN '' ELSE value_text END,
    CASE WHEN summary.value_hash IS NULL THEN 0 ELSE value_number END,
    n, NULL, NULL, plain
FROM summary
LEFT JOIN mixed_values ON mixed_values.value_hash = summary.value_hash
