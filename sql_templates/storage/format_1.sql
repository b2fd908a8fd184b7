{# Over combination.sql, for the rules of a model of format 1. This is the verdict of sqlobod 0.1.0,
   so no number here may change. A group's score was the highest among its sides, as a row's is. #}
{% import "macros/groups.sql" as groups %}
{% import "rules/decided.sql" as decided %}
{% import "rules/combinations/classic.sql" as classic %}
{% import "rules/combinations/combination.sql" as combination %}

{# Its NAME_cells. Decisions were written into that, so here they are taken out again. #}
{% macro as_groups(cells, layout, has_wrong) %}
(
SELECT {{ sql.whole(layout) }} AS layout,
{{ _judged("CASE WHEN is_wrong IS NULL THEN side_score ELSE later_score END", "CASE verdict WHEN 'local_cluster' THEN 1 ELSE 0 END") }}
FROM (
    SELECT cells.*, {{ sql.double("NULL") }} AS lowest, {{ sql.double("NULL") }} AS highest
    FROM {{ cells }} AS cells
    WHERE n > 0
{% if has_wrong %}
    {# A group that was decided wrong can stand there twice, with either `has_home`. #}
    {% set side = "3 * cell + rule_id - 3 * combination" %}
        AND (is_wrong IS NULL OR has_home = 1 OR {{ side }} NOT IN (SELECT {{ side }} FROM {{ cells }} AS twins WHERE is_wrong = 1 AND has_home = 1))
{% endif %}
) AS counted
)
{% endmacro %}

{% macro _judged(score, is_cluster) -%}
{{ groups.judged(
    total="total", value_n="value_n", home_n="has_home * value_n", is_usual="is_usual",
    usual_text="usual_text", usual_number="usual_number", usual_n="usual_n",
    sureness="CASE WHEN measured = 0 AND usual_n > 1 THEN %s END" % groups.ratio("usual_n", "NULLIF(total - n * (1 - is_usual), 0)"),
    low="low", high="high", reach="reach", is_cluster=is_cluster, new_score=groups.score("new_odds"), score=score,
) }}
{%- endmacro %}

{% macro score(rule, at) -%}
    {%- set own, context = at.own ~ ".", at.context ~ "." -%}
    CASE
    {% for feature in rule.features if not rule.is_classic and feature.column.kind.temporal and feature.alias in at.extents %}
            WHEN {{ feature.number }} > {{ sql.literal(at.extents[feature.alias][1]) }} THEN NULL
    {% endfor %}
    {% for ruling, covered, only_fitted in rule.decided %}
            WHEN {% for feature, match in covered.items() %}
        {{- decided.holds(match, feature.text, feature.observed_number, feature.observed_number) }}{{ " AND " if not loop.last }}
        {%- endfor %}{{ " AND %sn IS NOT NULL" % own if only_fitted }}
        {%- if ruling.last_day is not none %} AND {{ sql.days("CURRENT_DATE") }} <= {{ ruling.last_day }}{% endif %} THEN {{ ruling.is_wrong | int }}
    {% endfor %}
            WHEN {{ own }}score IS NOT NULL THEN {{ own }}score
    {% if rule.is_classic %}
            ELSE 1
    {% else %}
        {% if rule.new_context_score is not none %}
            {% for feature in rule.context if feature.alias in at.extents %}
            WHEN {{ context }}rule_id IS NULL AND {{ feature.number }} NOT BETWEEN {{ at.extents[feature.alias] | applied(sql.literal) | join(" AND ") }} THEN NULL
            {% endfor %}
        {% endif %}
            WHEN {{ context }}rule_id IS NULL THEN {{ sql.literal(rule.new_context_score) }}
        {% if rule.measured %}
            {% set x = rule.target.observed_number %}
            WHEN {{ x }} IS NOT NULL AND {{ context }}reach IS NOT NULL THEN {{ groups.score(_distance_odds(x, sql.literal(rule.most_odds), context)) }}
            WHEN {{ rule.target.text }} IS NULL THEN 0
        {% endif %}
            ELSE {{ context }}new_score
    {% endif %}
        END
{%- endmacro %}

{% macro finding(rule, feature, at) -%}
    {%- if feature == rule.target and not rule.is_classic and rule.measured -%}
    CASE WHEN probe_value_number IS NOT NULL THEN 'out_of_range' ELSE {{ combination.finding(rule, feature, at) }} END
    {%- else %}{{ combination.finding(rule, feature, at) }}{% endif %}
{%- endmacro %}

{# The odds that a number is wrong are even at `reach` outside its context's bulk. #}
{% macro _distance_odds(x, most, context="") -%}
    {%- set distance = sql.greatest([0, "%slow - %s" % (context, x), "%s - %shigh" % (x, context)]) -%}
    {{ sql.least(["POWER(%s / %sreach, 2)" % (distance, context), most]) }}
{%- endmacro %}

{# The rest judges counts, for `rejudge` and the exports. #}
{% macro describe(rules, counts) %}
{% if rules[0].is_classic %}
{{ classic.describe(rules, counts) }}
{% else %}
{% set in_order = groups.by_context ~ " ORDER BY position NULLS LAST" %}
{% set trimmed = sql.greatest([1, "numbers * 0.02"]) %} {# the rows that a bulk leaves out at each end #}
WITH {{ groups.fitted("sides", rules, dict.fromkeys(["combination", "side", "measured", "is_binned", "target_id"], "integer")) }},

{# A measurement's groups run from low to high, and others from rare to common. a, b and c are a
   group's values in the order of its combination, and so the same from every side. #}
positioned AS (
    SELECT
        counts.*, combination, measured, is_binned, target_id,
    {% for part in ("text", "number") %}
        CASE side WHEN 0 THEN value_{{ part }} ELSE first_{{ part }} END AS a_{{ part }},
        CASE side WHEN 0 THEN first_{{ part }} WHEN 1 THEN value_{{ part }} ELSE second_{{ part }} END AS b_{{ part }},
        CASE side WHEN 2 THEN value_{{ part }} ELSE second_{{ part }} END AS c_{{ part }},
    {% endfor %}
        CASE WHEN measured = 1 THEN value_number ELSE n END AS position
    FROM {{ counts }} AS counts
    JOIN sides ON fitted_id = rule_id
),

in_context AS (
    SELECT
        positioned.*,
        {{ sql.whole("SUM(n) OVER whole") }} AS total,
        {{ sql.whole("SUM(CASE WHEN measured = 1 AND position IS NOT NULL THEN n ELSE 0 END) OVER whole") }} AS numbers,
        MAX(n) OVER whole AS top_n,
        {# The rows of the context that are in groups this rare or rarer, or this low or lower. #}
        {{ sql.whole("SUM(n) OVER (%s)" % in_order) }} AS tail,
        LEAD(n) OVER one_by_one AS next_n,
        {# A bin's edge can cut a few rows off a cluster. #}
        CASE WHEN is_binned = 1 AND (
            LEAD(position) OVER one_by_one = position + 1 AND LEAD(n) OVER one_by_one >= 4 * n
            OR LAG(position) OVER one_by_one = position - 1 AND LAG(n) OVER one_by_one >= 4 * n
        ) THEN 1 ELSE 0 END AS is_fringe
    FROM positioned
    WINDOW
        whole AS ({{ groups.by_context }}),
        one_by_one AS ({{ in_order }}, n, value_number NULLS FIRST, value_text NULLS FIRST)
),

{# The usual value is the median of a measurement, and otherwise the commonest. #}
marked AS (
    SELECT
        in_context.*,
        CASE WHEN numbers > 0 THEN numbers ELSE top_n END AS usual_n,
        CASE
            WHEN numbers = 0 AND next_n IS NULL THEN 1
            WHEN position IS NOT NULL AND 2 * tail >= numbers AND 2 * (tail - n) < numbers THEN 1
            ELSE 0
        END AS is_usual,
        {{ sql.whole("SUM(n) OVER same_value") }} AS value_n,
        {# A value is at home in a rule when most of its rows are where it is no small minority. #}
        CASE
            WHEN 2 * SUM(CASE WHEN n > 1 AND n * 4 > top_n THEN n ELSE 0 END) OVER same_value >= SUM(n) OVER same_value THEN 1
            ELSE 0
        END AS is_at_home
    FROM in_context
    WINDOW same_value AS (PARTITION BY rule_id, value_text, {{ sql.partition_key("value_number") }})
)

SELECT
    {{ groups.counted }},
    measured, total, tail, is_usual, usual_n, numbers, value_n,
    MAX(CASE WHEN is_usual = 1 THEN value_text END) OVER whole AS usual_text,
    MAX(CASE WHEN is_usual = 1 THEN value_number END) OVER whole AS usual_number,
    MIN(CASE WHEN numbers > 0 AND tail > {{ trimmed }} THEN position END) OVER whole AS low,
    MAX(CASE WHEN numbers - tail + n > {{ trimmed }} THEN position END) OVER whole AS high,
    is_at_home * (1 - MAX(is_fringe) OVER (
        PARTITION BY combination{% for slot in "abc" %}, {{ slot }}_text, {{ sql.partition_key(slot ~ "_number") }}{% endfor %}

    )) AS has_home,
    1 - MAX(is_at_home) OVER (PARTITION BY target_id, value_text, {{ sql.partition_key("value_number") }}) AS is_stray
FROM marked
WINDOW whole AS ({{ groups.by_context }})
{% endif %}
{% endmacro %}

{% macro judge(rules, described) %}
{% if rules[0].is_classic %}
{{ classic.judge(rules, described) }}
{% else %}
WITH {{ groups.fitted("thresholds", rules, dict(
    dict.fromkeys(["max_share", "new_share", "max_distance", "padding", "most_odds"], "float"),
    **dict.fromkeys(["is_triple", "misspelt", "first_top", "second_top"], "integer")
)) }},

ranged AS (
    SELECT
        described.*,
        CASE
            WHEN NOT {{ _is_minority() }} THEN 0
            WHEN is_stray = 0 AND {{ _is_mixed() }} THEN {{ sql.least(["max_share", 0.002]) }} * total / tail
            ELSE max_share * total / n
        END AS rarity_odds,
        CASE WHEN usual_n > 1 THEN new_share * (total + 1) ELSE 0 END AS new_odds,
        CASE WHEN numbers >= 10 THEN max_distance * (high - low + padding) END AS reach,
        most_odds
    FROM {{ described }} AS described
    JOIN thresholds ON fitted_id = rule_id
),

weighed AS (
    SELECT
        ranged.*,
        CASE
            WHEN measured = 0 OR value_text IS NOT NULL THEN POWER(rarity_odds, 1 / (1 + LN(n) / 3))
            WHEN value_number IS NOT NULL AND reach IS NOT NULL THEN {{ _distance_odds("value_number", "most_odds") }}
            ELSE 0
        END AS odds
    FROM ranged
)

SELECT
{{ _judged(groups.score("odds"), "CASE WHEN measured = 0 AND has_home = 0 AND tail * 50 <= total AND %s THEN 1 ELSE 0 END" % _is_cluster("n")) }}
FROM weighed
{% endif %}
{% endmacro %}

{# Whether a group is a small enough part of its context to be an error at all. #}
{% macro _is_minority() -%}
    {%- set context_lacks = "(%s OR is_triple = 1 AND %s)" % (groups.is_missing("first"), groups.is_missing("second")) -%}
    (n * 2 <= usual_n AND CASE
        WHEN measured = 1 AND value_text IS NULL THEN 1 = 0
        WHEN first_top IS NOT NULL AND (first_number IN (0, first_top) OR second_number IN (0, second_top)) THEN 1 = 0
        WHEN value_number IS NOT NULL AND {{ groups.is_missing("usual") }} AND {{ context_lacks }} THEN 1 = 0
        WHEN is_stray = 1 AND misspelt = 1 AND value_text IS NOT NULL THEN usual_n * 2 > total
        WHEN is_stray = 1 THEN (measured = 1 OR tail <= 1 + total * 0.01)
            AND (value_n <= 4 OR NOT {{ _is_cluster("value_n") }} AND NOT {{ _is_mixed() }})
        WHEN measured = 1 OR has_home = 0 OR (n - 1) * 8 > usual_n THEN 1 = 0
        WHEN {{ groups.is_missing("value") }} OR {{ context_lacks }} THEN tail <= 1 + total * 0.01
        ELSE tail <= 1 + total * 0.11 OR misspelt = 1 AND n <= 1 + total * 0.02
    END)
{%- endmacro %}

{# Whether the context has a second pattern, beside its usual value and groups as rare as this. #}
{% macro _is_mixed() %}(usual_n * 4 < (total - tail) * 3){% endmacro %}
{% macro _is_cluster(n) %}({{ n }} > 4 AND 4 * {{ sql.double(n) }} * {{ n }} >= total){% endmacro %}
