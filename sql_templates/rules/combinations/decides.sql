{# Over combination.sql. rules/combinations/noise.py explains the verdict, and fits its numbers. #}
{% import "macros/groups.sql" as groups %}
{% import "rules/combinations/contexts.sql" as contexts %}
{% import "rules/combinations/combination.sql" as combination %}

{% macro describe(rules, counts) %}
WITH {{ contexts.in_context(counts) }},

{{ groups.fitted("sizes", rules, {"source_rows": "integer", "width": "integer"}) }},

classed AS (
    SELECT
        known.*,
        CASE WHEN value_text IS NULL OR value_number IS NULL THEN {{ groups.ratio("value_n", "source_rows") }} ELSE 0 END AS share,
        CASE
            WHEN {{ groups.is_missing("first") }} OR width = 3 AND {{ groups.is_missing("second") }} THEN NULL
            WHEN {{ groups.is_missing("value") }} THEN 'missing'
            WHEN place = 1 THEN 'usual'
            {# Where most numbers are zero, they say nothing of what the others should be. #}
            WHEN usual_number = 0 AND value_number IS NOT NULL AND value_groups = 1 THEN 'own'
            WHEN 2 * (home_n - CASE WHEN 4 * n > usual_n THEN n ELSE 0 END) > value_n - n THEN 'swapped'
            ELSE 'stray'
        END AS dissent,
        CASE WHEN {{ groups.is_missing("value") }} THEN total ELSE filled END AS size
    FROM known
    JOIN sizes ON fitted_id = rule_id
)

SELECT
    classed.*,
    {# The share of the table's rows whose value would show as a swap here. #}
    1 - MAX(CASE WHEN place = 1 THEN share END) OVER ({{ groups.by_context }}) AS others,
    {{ sql.whole("SUM(n) OVER (%s, dissent)" % groups.by_context) }} AS dissent_n
FROM classed
{% endmacro %}

{% macro _most_by_chance(mean) %}(1 + 1.25 * {{ mean }} + 3 * SQRT({{ mean }})){% endmacro %}

{# The more rows agree on the usual value, the further a score is from the cut. Even then, it may be a
   true exception, and so ranks below what is wrong in itself. #}
{% macro _score(odds, usual_n="usual_n") -%}
    {{ groups.score("POWER(%s, %s / (%s + 2e0))" % (sql.least([sql.double(odds), 25]), usual_n, usual_n)) }}
{%- endmacro %}

{# More than a few rows, and yet under 2%: of their context, or of a value that has few contexts. #}
{% macro _is_cluster() -%}
    CASE WHEN n > 4 AND (dissent = 'stray' AND 50 * n <= total OR dissent = 'usual' AND 50 * n <= value_n AND value_groups <= 20) THEN 1 ELSE 0 END
{%- endmacro %}

{% macro judge(rules, described) %}
WITH {{ sql.literal_table("noise", {
    "fitted_id": "integer", "fitted_dissent": "text", "rate": "float", "chance": "float", "odds": "float", "max_share": "float", "always": "float",
}, rules[0].noise_rows(rules)) }},

{{ groups.fitted("new_groups", rules, {"new_odds": "float", "noise_rate": "float"}) }},

{# The rows by which a group, or all such dissent in its context, is more than scatter explains. #}
compared AS (
    SELECT
        described.*, odds AS scatter_odds, max_share, always,
        dissent_n - {{ _most_by_chance("rate * size * CASE dissent WHEN 'swapped' THEN others ELSE 1 END") }} AS context_excess,
        n - {{ _most_by_chance("rate * size * COALESCE(chance, share)") }} AS group_excess
    FROM {{ described }} AS described
    LEFT JOIN noise ON fitted_id = rule_id AND fitted_dissent = dissent
),

weighed AS (
    SELECT
        compared.*,
        CASE
            WHEN scatter_odds IS NULL OR dissent <> 'missing' AND 2 * n > usual_n THEN 0
            {# Where no value is clearly the usual one, only one that chance would make common stands out. #}
            WHEN dissent <> 'missing' AND 3 * usual_n <= filled AND 20 * n > filled * share THEN 0
            ELSE {{ sql.greatest([
                "scatter_odds * POWER(0.1e0, %s)" % sql.least([9, sql.greatest([0, "context_excess", "group_excess"])]),
                "max_share * size / n",
                "always * size / dissent_n",
            ]) }}
        END AS odds
    FROM compared
),

cleared AS (
    SELECT
        weighed.*,
        SUM(CASE WHEN odds <= 1 AND dissent <> 'missing' THEN n ELSE 0 END) OVER ({{ groups.by_context }}) AS right_n,
        {# Rows that agree on another value may be the ones that are right. #}
        MAX(CASE WHEN place > 1 AND dissent <> 'missing' THEN n - 1 ELSE 0 END) OVER ({{ groups.by_context }}) AS rival_n
    FROM weighed
)

SELECT
{{ groups.judged(
    total="total", value_n="value_n", home_n="home_n", is_usual="CASE WHEN place = 1 THEN 1 ELSE 0 END",
    usual_text="usual_text", usual_number="usual_number", usual_n="usual_n",
    sureness="usual_n / (NULLIF(right_n, 0) + noise_rate) * (1 - POWER(%s, 1.5e0))" % groups.ratio("rival_n", "usual_n"),
    is_cluster=_is_cluster(),
    new_score="CASE WHEN dissent IS NOT NULL AND usual_n > 1 THEN %s ELSE 0 END" % _score("new_odds"),
    score=_score("odds"),
) }}
FROM cleared
JOIN new_groups ON fitted_id = rule_id
WHERE plain = 0
{% endmacro %}

{% macro plain(rule, counts) %}
SELECT
{{ groups.judged(
    total="n", value_n="value_n", home_n="value_n", is_usual=1, is_cluster=0, score=0,
    usual_text="value_text", usual_number="value_number", usual_n="n",
    sureness="n / (n + %s)" % sql.literal(rule.noise_rate),
    new_score="CASE WHEN n > 1 THEN %s ELSE 0 END" % _score(sql.literal(rule.new_odds), "n"),
) }}
FROM (
{{ counts }}
) AS plain_counts
{% endmacro %}

{% macro finding(rule, feature, at) -%}
    {%- if feature.presence %}CASE {{ feature.observed_number }} WHEN 0 THEN 'missing' ELSE 'contradiction' END
    {%- else %}{{ combination.finding(rule, feature, at) }}{% endif %}
{%- endmacro %}
