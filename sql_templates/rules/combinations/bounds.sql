{# Over combination.sql. A group is a step of the target's grid, so distances are in steps. #}
{% import "macros/groups.sql" as groups %}
{% import "rules/combinations/combination.sql" as combination %}
{% set fewest = 8 %} {# numbers in a context, for its middle half to mean anything #}

{% set many = 25 %} {# far numbers, to be a pattern of the whole rule #}

{% macro _beyond(x, context="") -%}
    {{ sql.greatest([0, "%slow - %s" % (context, x), "%s - %shigh" % (x, context)]) }}
{%- endmacro %}

{# The odds that a number is wrong are even at `reach` from the middle half of its context. #}
{% macro _odds(x, most, context="") -%}
    {{ sql.least(["POWER(%s / %sreach, 2)" % (_beyond(x, context), context), most]) }}
{%- endmacro %}

{% set rising %}
            {{ groups.by_context }}
            ORDER BY CASE WHEN value_number IS NULL THEN 1 ELSE 0 END, value_number,
                CASE WHEN value_text IS NULL THEN 1 ELSE 0 END, value_text
{% endset %}

{% macro describe(rules, counts) %}
WITH {{ groups.fitted("fitted", rules, {"padding": "float", "width": "integer", "source_rows": "integer", "first_open": "integer", "second_open": "integer"}) }},

running AS (
    SELECT
        counts.*,
        {{ sql.whole("SUM(n) " ~ groups.over_context) }} AS total,
        {{ sql.whole("SUM(CASE WHEN value_number IS NULL THEN 0 ELSE n END) " ~ groups.over_context) }} AS numbers,
        {{ sql.whole("SUM(n) OVER (%s ROWS UNBOUNDED PRECEDING)" % rising | trim) }} AS so_far,
        ROW_NUMBER() OVER ({{ rising | trim }}) AS place
    FROM {{ counts }} AS counts
),

middles AS (
    SELECT
        running.*,
        MIN(CASE WHEN 4 * so_far > numbers THEN value_number END) {{ groups.over_context }} AS low,
        MIN(CASE WHEN 4 * so_far >= 3 * numbers THEN value_number END) {{ groups.over_context }} AS high
    FROM running
),

value_counts AS (
    SELECT rule_id AS own_rule, value_text AS own_text, value_number AS own_number, {{ sql.whole("SUM(n)") }} AS value_n
    FROM {{ counts }} AS counts
    GROUP BY rule_id, value_text, value_number
)

SELECT
    middles.*, value_n,
    CASE
        WHEN {{ groups.is_missing("first") }} OR width = 3 AND {{ groups.is_missing("second") }} THEN NULL
        {# The outer bins have no end, so they set none. #}
        WHEN first_number IN (0, first_open) AND first_open > 0 OR second_number IN (0, second_open) AND second_open > 0 THEN NULL
        {# Where most numbers are zero, they say nothing of the size of the others. #}
        WHEN numbers >= {{ fewest }} AND (low <> 0 OR high <> 0) THEN high - low + padding
    END AS spread,
    {# A zero that is common stands for "none", in any context. #}
    CASE WHEN middles.value_number IS NOT NULL AND NOT (lowest = 0 AND 1000 * value_n > source_rows + 1000) THEN {{ _beyond("middles.value_number") }} END AS beyond
FROM middles
JOIN fitted ON fitted_id = middles.rule_id
JOIN value_counts ON {{ groups.is_own_value }}
{% endmacro %}

{% macro judge(rules, described) %}
WITH {{ groups.fitted("fitted", rules, {"max_distance": "float", "far_rate": "float", "most_odds": "float"}) }},

reached AS (
    SELECT described.*, max_distance * spread AS reach, far_rate, most_odds
    FROM {{ described }} AS described
    JOIN fitted ON fitted_id = rule_id
),

tallied AS (
    SELECT
        reached.*,
        SUM(CASE WHEN beyond > reach THEN n ELSE 0 END) {{ groups.over_context }} AS far_n,
        far_rate * numbers AS far_by_chance,
        MIN(CASE WHEN beyond <= reach THEN lowest END) {{ groups.over_context }} AS usual_low,
        MAX(CASE WHEN beyond <= reach THEN highest END) {{ groups.over_context }} AS usual_high
    FROM reached
),

{# Far numbers that gather in one context are a second cluster there. Where most of a rule's gather in
   a few, as times do that run past midnight, the rest are the thin end of the same thing. #}
{% set gathered = "SUM(CASE WHEN beyond > reach AND far_n > 2 + far_by_chance + 4 * SQRT(far_by_chance) THEN n ELSE 0 END) OVER (PARTITION BY rule_id)" %}
crowded AS (
    SELECT
        tallied.*,
        CASE
            WHEN far_n > 2 + {{ sql.least(["numbers / 8e0", "2 + SQRT(numbers) / 2"]) }} + 2 * far_by_chance + 3 * SQRT(far_by_chance) THEN 1
            WHEN far_n > 0 AND {{ gathered }}
                > {{ sql.greatest([many, "SUM(CASE WHEN beyond > reach THEN n ELSE 0 END) OVER (PARTITION BY rule_id) / 2e0"]) }} THEN 1
            ELSE 0
        END AS is_crowded
    FROM tallied
)

SELECT
{{ groups.judged(
    total="total", value_n="value_n", home_n="value_n", is_usual="CASE WHEN place = 1 THEN 1 ELSE 0 END",
    usual_n="numbers", usual_low="usual_low", usual_high="usual_high", low="low", high="high",
    reach="CASE WHEN is_crowded = 0 THEN reach END",
    is_cluster="CASE WHEN beyond > reach THEN is_crowded ELSE 0 END",
    new_score=0,
    score="CASE WHEN is_crowded = 0 AND beyond > 0 AND reach > 0 THEN %s ELSE 0 END" % groups.score(_odds("value_number", "most_odds")),
) }}
FROM crowded
{% endmacro %}

{% macro score(rule, at) -%}
    {%- set x, context = rule.target.observed_number, at.context ~ "." -%}
    {%- set unseen -%}
            CASE
                WHEN {{ x }} IS NOT NULL AND {{ context }}reach IS NOT NULL
                    THEN {{ groups.score(_odds(x, sql.literal(rule.most_odds), context)) }}
                WHEN {{ rule.target.text }} IS NULL THEN 0
                ELSE {{ context }}new_score
            END
    {%- endset -%}
    {{ combination.looked_up(rule, at, unseen) }}
{%- endmacro %}

{# The middle half of a context is likelier than the table at large by as much as it is narrower, and
   each width beyond it takes some of that back. Another context mends the row only if other rows have
   such a number. #}
{% macro against(rule, feature, at) -%}
    {%- set context = at.context ~ "." -%}
    {%- set width = "(%shigh - %slow + %s)" % (context, context, sql.literal(rule.padding)) -%}
    {%- set share = groups.ratio("COALESCE(%s.value_n, 1)" % at.value, rule.source_rows) -%}
    {%- set likeness = "%s + 3 * %s / %s" % (sql.least([0, "LN(%s * %s)" % (share, width)]), _beyond("probe_value_number", context), width) -%}
    CASE WHEN probe_value_number IS NOT NULL AND {{ context }}reach IS NOT NULL
    {%- if feature != rule.target %} AND {{ at.value }}.value_n > 2 * COALESCE({{ at.own }}.n, 0){% endif %}
 THEN {{ sql.least([likeness, "LN(%stotal)" % context]) }} END
{%- endmacro %}

{% macro finding(rule, feature, at) %}'{{ "out_of_range" if feature == rule.target else "contradiction" }}'{% endmacro %}
