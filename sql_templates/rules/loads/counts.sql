{# One pass for all rules on loads: each column's values are counted in each load, and then summed up.

   A known value has a line of its own, by its slot. So have the commonest others, whose slots count
   down from -1. The rest share the slot 0. rules/loads/column.py says what a column's measure is. #}
{% import "macros/groups.sql" as group %}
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
        CASE WHEN known_slot IS NULL AND NOT {{ group.is_missing("value") }} AND (n > 1 OR is_closed = 1) THEN 1 ELSE 0 END AS is_other
    FROM counted
    JOIN watched ON watched.line_rule = counted.line_rule
    LEFT JOIN known ON {{ sql.join_on([
        ("counted.line_rule", "known_rule", "id"), ("value_text", "known_text", "text"), ("value_number", "known_number", "number"),
    ]) }}
),

measured AS (
    SELECT
        looked_up.*,
        CASE WHEN is_other = 1 THEN value_text END AS other_text,
        CASE WHEN is_other = 1 THEN value_number END AS other_number,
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

{# The values that occur once are summed up first, so that they need not be sorted. #}
{% macro rows(condition) %}SUM(CASE WHEN {{ condition }} THEN n ELSE 0 END){% endmacro %}
{% set sums = {
    "all_n": "SUM(n)",
    "missing_n": rows(group.is_missing("value")),
    "new_n": rows("known_slot IS NULL AND NOT %s" % group.is_missing("value")),
    "below_n": rows("measure < lowest"),
    "above_n": rows("measure > highest"),
    "zero_n": rows("measure = 0"),
    "negative_n": rows("measure < 0"),
    "night_n": rows("quarter_of_day = 0"),
    "morning_n": rows("quarter_of_day = 1"),
    "afternoon_n": rows("quarter_of_day = 2"),
    "evening_n": rows("quarter_of_day = 3"),
    "padded_n": rows("LENGTH(TRIM(value_text)) < measure") if text_rules else 0,
    "upper_n": rows("LOWER(value_text) <> value_text") if text_rules else 0,
    "lower_n": rows("UPPER(value_text) <> value_text") if text_rules else 0,
    "digit_n": rows("SUBSTR(value_text, 1, 1) IN ('0', '1', '2', '3', '4', '5', '6', '7', '8', '9')") if text_rules else 0,
    "scaled_n": rows("scaled IS NOT NULL"),
    "scaled_sum": "SUM(scaled * n)",
    "scaled_squares": "SUM(scaled * scaled * n)",
} %}
summed AS (
    SELECT
        load_id, rule_id, known_slot, is_other, other_text, other_number,
    {% for name, sum in sums.items() %}
        {{ sql.double(sum) }} AS own_{{ name }}{{ "," if not loop.last }}
    {% endfor %}
    FROM measured
    GROUP BY load_id, rule_id, known_slot, is_other, other_text, other_number
),

ranked AS (
    SELECT
        summed.*,
        {{ sql.whole("ROW_NUMBER() OVER (PARTITION BY %s, rule_id ORDER BY is_other DESC, own_all_n DESC, other_text, other_number)"
            % (sql.partition_key("load_id") if id_kind == "float" else "load_id")) }} AS place
    FROM summed
),

slotted AS (
    SELECT ranked.*, COALESCE(known_slot, CASE WHEN is_other = 1 AND place <= {{ others_named }} THEN -place ELSE 0 END) AS slot
    FROM ranked
)

SELECT
    load_id, rule_id, slot,
    MIN(CASE WHEN slot < 0 THEN other_text END) AS named_text, MIN(CASE WHEN slot < 0 THEN other_number END) AS named_number,
{% for name in sums %}
    SUM(own_{{ name }}) AS {{ name }}{{ "," if not loop.last }}
{% endfor %}
FROM slotted
GROUP BY load_id, rule_id, slot
