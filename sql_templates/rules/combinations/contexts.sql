{# Each group beside its context and its value. Nothing here depends on a threshold.

   The usual value of a context is its commonest. A missing one is usual only if there is no other. #}
{% import "macros/groups.sql" as groups %}
{% import "macros/values.sql" as value %}
{% macro in_context(counts) %}
in_context AS (
    SELECT
        counts.*,
        {{ sql.whole("SUM(n) OVER whole") }} AS total,
        {{ sql.whole("SUM(CASE WHEN %s THEN 0 ELSE n END) OVER whole" % groups.is_missing("value")) }} AS filled,
        ROW_NUMBER() OVER commonest AS place,
        FIRST_VALUE(value_text) OVER commonest AS usual_text,
        FIRST_VALUE(value_number) OVER commonest AS usual_number,
        FIRST_VALUE(n) OVER commonest AS usual_n
    FROM {{ counts }} AS counts
    WINDOW
        whole AS ({{ groups.by_context }}),
        commonest AS (
            {{ groups.by_context }}
            ORDER BY CASE WHEN {{ groups.is_missing("value") }} THEN 1 ELSE 0 END, n DESC,
                CASE WHEN value_text IS NULL THEN 0 ELSE 1 END, value_number, value_text
        )
),

{# A value is at home where it has over a quarter of the usual one's rows. #}
homes AS (
    SELECT
        rule_id, value_text, value_number,
        COUNT(*) AS value_groups,
        {{ sql.whole("SUM(n)") }} AS value_n,
        {{ sql.whole("SUM(CASE WHEN 4 * n > usual_n AND (value_text IS NOT NULL OR value_number IS NOT NULL) THEN n ELSE 0 END)") }} AS home_n
    FROM in_context
    GROUP BY rule_id, value_text, value_number
),

known AS (
    SELECT in_context.*, value_n, value_groups, home_n
    FROM in_context
    JOIN homes ON homes.rule_id = in_context.rule_id
        AND {{ value.agree("homes", "in_context", ["value"]) | trim }}
)
{%- endmacro %}
