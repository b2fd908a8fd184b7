{# Each group beside its context and its value. Nothing here depends on a threshold.

   The usual value of a context is its commonest. A missing one is usual only if there is no other. #}
{% import "macros/groups.sql" as groups %}
{% set commonest %}
            {{ groups.by_context }}
            ORDER BY CASE WHEN {{ groups.is_missing("value") }} THEN 1 ELSE 0 END, n DESC,
                CASE WHEN value_text IS NULL THEN 0 ELSE 1 END, value_number, value_text
{% endset %}
{% set over_commonest = "OVER (%s ROWS UNBOUNDED PRECEDING)" % commonest | trim %}
{% set copies = sql.greatest(["plain", 1]) %} {# the groups that a line stands for #}
{% macro in_context(counts) %}
in_context AS (
    SELECT
        counts.*,
        {{ sql.whole("SUM(n) " ~ groups.over_context) }} AS total,
        {{ sql.whole("SUM(CASE WHEN %s THEN 0 ELSE n END) %s" % (groups.is_missing("value"), groups.over_context)) }} AS filled,
        ROW_NUMBER() OVER ({{ commonest | trim }}) AS place,
        FIRST_VALUE(value_text) {{ over_commonest }} AS usual_text,
        FIRST_VALUE(value_number) {{ over_commonest }} AS usual_number,
        FIRST_VALUE(n) {{ over_commonest }} AS usual_n
    FROM {{ counts }} AS counts
),

{# A value is at home where it has over a quarter of the usual one's rows. #}
homes AS (
    SELECT
        rule_id AS own_rule, value_text AS own_text, value_number AS own_number,
        {{ sql.whole("SUM(%s)" % copies) }} AS value_groups,
        {{ sql.whole("SUM(n * %s)" % copies) }} AS value_n,
        {{ sql.whole("SUM(CASE WHEN 4 * n > usual_n AND (value_text IS NOT NULL OR value_number IS NOT NULL) THEN n * %s ELSE 0 END)" % copies) }} AS home_n
    FROM in_context
    GROUP BY rule_id, value_text, value_number
),

known AS (
    SELECT in_context.*, value_n, value_groups, home_n
    FROM in_context
    JOIN homes ON {{ groups.is_own_value }}
)
{%- endmacro %}
