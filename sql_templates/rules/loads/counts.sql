{# One pass for all rules on loads: each column's values are counted in each load, and then summed up.

   A known value has a line of its own, by its slot. So have the commonest others, whose slots count
   down from -1. The rest share the slot 0. rules/loads/column.py says what a column's measure is. #}
{% import "macros/groups.sql" as group %}
{% set shapes = {
    "padded": "LENGTH(TRIM(value_text)) < measure", "digit": "SUBSTR(value_text, 1, 1) IN ('0', '1', '2', '3', '4', '5', '6', '7', '8', '9')",
    "upper": "LOWER(value_text) <> value_text", "lower": "UPPER(value_text) <> value_text",
} %}
WITH {{ observed }},

{{ sql.literal_table("watched", {
    "line_rule": "integer", "is_closed": "integer", "is_temporal": "integer", "lowest": "float", "highest": "float",
}, watched) }},

{{ sql.literal_table("known", {"known_rule": "integer", "known_slot": "integer", "known_text": "text", "known_number": "float"}, known) }},

counted AS (
    SELECT load_id, line_rule, value_text, value_number, COUNT(*) AS n
    FROM (
        SELECT
            load__id AS load_id, line_rule,
            {{ group.chosen("line_rule", texts, "text") }} AS value_text,
            {{ group.chosen("line_rule", numbers, "float") }} AS value_number
        FROM observed
        CROSS JOIN watched
    {% if wrong %}
        WHERE {{ wrong }} = 0
    {% endif %}
    ) AS one_each
    GROUP BY load_id, line_rule, value_text, value_number
),

looked_up AS (
    SELECT
        load_id, counted.line_rule AS rule_id, value_text, value_number, n, known_slot, is_temporal, lowest, highest,
    {% if text_rules %}
        CASE WHEN counted.line_rule IN ({{ text_rules | join(", ") }}) THEN {{ sql.double("LENGTH(value_text)") }} ELSE value_number END AS measure,
    {% else %}
        value_number AS measure,
    {% endif %}
        CASE WHEN known_slot IS NULL AND NOT {{ group.is_missing("value") }} AND (n > 1 OR is_closed = 1) THEN n END AS other_n
    FROM counted
    JOIN watched ON watched.line_rule = counted.line_rule
    LEFT JOIN known ON {{ sql.join_on([
        ("counted.line_rule", "known_rule", "id"), ("value_text", "known_text", "text"), ("value_number", "known_number", "number"),
    ]) }}
),

{% set load = sql.partition_key("load_id") if id_kind == "float" else "load_id" %}
ranked AS (
    SELECT
        looked_up.*,
        ROW_NUMBER() OVER (PARTITION BY {{ load }}, rule_id ORDER BY COALESCE(other_n, 0) DESC) AS place,
        -- One date of the year 9999 must not move the mean.
        CASE
            WHEN is_temporal = 0 THEN LN(ABS(NULLIF(measure, 0)))
            WHEN measure < 3 * lowest - 2 * highest - 7 THEN 3 * lowest - 2 * highest - 7
            WHEN measure > 3 * highest - 2 * lowest + 7 THEN 3 * highest - 2 * lowest + 7
            ELSE measure
        END AS scaled,
        CASE WHEN is_temporal = 1 THEN FLOOR((measure - 24 * FLOOR(measure / 24)) / 6) END AS quarter_of_day
    FROM looked_up
),

slotted AS (
    SELECT ranked.*, COALESCE(known_slot, CASE WHEN other_n IS NOT NULL AND place <= {{ others_named }} THEN -{{ sql.whole("place") }} ELSE 0 END) AS slot
    FROM ranked
)

{% macro rows(condition) %}{{ sql.double("SUM(CASE WHEN %s THEN n ELSE 0 END)" % condition) }}{% endmacro %}
SELECT
    load_id, rule_id, slot,
    MIN(CASE WHEN slot < 0 THEN value_text END) AS other_text, MIN(CASE WHEN slot < 0 THEN value_number END) AS other_number,
    {{ sql.double("SUM(n)") }} AS all_n,
    {{ rows(group.is_missing("value")) }} AS missing_n,
    {{ rows("known_slot IS NULL AND NOT %s" % group.is_missing("value")) }} AS new_n,
    {{ rows("measure < lowest") }} AS below_n,
    {{ rows("measure > highest") }} AS above_n,
    {{ rows("measure = 0") }} AS zero_n,
    {{ rows("measure < 0") }} AS negative_n,
{% for name in ("night", "morning", "afternoon", "evening") %}
    {{ rows("quarter_of_day = %d" % loop.index0) }} AS {{ name }}_n,
{% endfor %}
{% for name in ("padded", "upper", "lower", "digit") %}
    {{ rows(shapes[name]) if text_rules else sql.double(0) }} AS {{ name }}_n,
{% endfor %}
    {{ rows("scaled IS NOT NULL") }} AS scaled_n,
    {{ sql.double("SUM(scaled * n)") }} AS scaled_sum,
    {{ sql.double("SUM(scaled * scaled * n)") }} AS scaled_squares
FROM slotted
GROUP BY load_id, rule_id, slot
