{# Over combination.sql. A small group is an outlier when one of a pair's shares is low, or two of a
   triple's. A big group with such shares is a local cluster. #}
{% import "macros/groups.sql" as groups %}
{% import "rules/combinations/contexts.sql" as contexts %}
{% import "rules/combinations/combination.sql" as combination %}

{% macro _total_without(slot) -%}
    SUM(n) OVER (PARTITION BY rule_id
    {%- for other in ("first", "second", "value") if other != slot %}, {{ other }}_text, {{ sql.partition_key(other ~ "_number") }}{% endfor %})
{%- endmacro %}

{% macro describe(rules, counts) %}
WITH {{ contexts.in_context(counts) }}

SELECT
    known.*,
    {{ groups.ratio("n", "total") }} AS value_share,
    {{ groups.ratio("n", sql.double(_total_without("first"))) }} AS first_share,
    {# A pair's is 1, and so never low. #}
    {{ groups.ratio("n", sql.double(_total_without("second"))) }} AS second_share
FROM known
{% endmacro %}

{% macro judge(rules, described) %}
WITH {{ groups.fitted("thresholds", rules, {"lows_needed": "integer", "outlier_threshold": "float", "local_cluster_threshold": "float"}) }},

compared AS (
    SELECT
        described.*,
        CASE WHEN n < local_cluster_threshold THEN 1 ELSE 0 END AS is_small,
        CASE WHEN
        {% for slot in ("value", "first", "second") %}
            CASE WHEN {{ slot }}_share < outlier_threshold THEN 1 ELSE 0 END{{ " +" if not loop.last }}
        {% endfor %}
            >= lows_needed
        THEN 1 ELSE 0 END AS is_low
    FROM {{ described }} AS described
    JOIN thresholds ON fitted_id = rule_id
)

SELECT
{{ groups.judged(
    total="total", value_n="value_n", home_n="home_n", is_usual="CASE WHEN place = 1 THEN 1 ELSE 0 END",
    usual_text="usual_text", usual_number="usual_number", usual_n="usual_n",
    sureness=groups.ratio("usual_n", "total - CASE WHEN place = 1 THEN 0 ELSE n END"),
    is_cluster="is_low * (1 - is_small)",
    new_score=1,
    score="is_low * is_small * (1 - %s / 2)" % sql.least(["value_share", "first_share", "second_share"]),
) }}
FROM compared
{% endmacro %}

{% macro score(rule, at) %}COALESCE({{ at.own }}.score, 1){% endmacro %}

{# Another context mends the row if other rows have its value. #}
{% macro against(rule, feature, at) -%}
    {%- set surprise = combination.surprise(rule, at) -%}
    {%- if feature == rule.target %}{{ surprise }}
    {%- else %}CASE WHEN {{ at.value }}.value_n > 2 * COALESCE({{ at.own }}.n, 0) THEN {{ surprise }} END{% endif %}
{%- endmacro %}
