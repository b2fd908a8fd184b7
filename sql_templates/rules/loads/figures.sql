{# Each column's figures in each load, from counts.sql. Each is a `part` of a `whole`. `beside` is,
   for a value, the rows that have a new one and, for a mean, the sum of the squares. #}
{% set is_own = "slot = CASE wanted_figure WHEN 'value' THEN wanted_slot WHEN 'other' THEN -1 - wanted_slot END" %}
WITH {{ sql.literal_table("column_rules", {"column_rule": "integer"}, rules | fields(["id"])) }},

{{ sql.literal_table("of_every_column", {"every_figure": "text", "every_slot": "integer"}, figures) }},

{{ sql.literal_table("slots", {"slot_rule": "integer", "known_slot": "integer"}, slots) }},

wanted AS (
    SELECT column_rule AS wanted_rule, every_figure AS wanted_figure, every_slot AS wanted_slot
    FROM column_rules
    CROSS JOIN of_every_column
    UNION ALL
    SELECT slot_rule, 'value', known_slot FROM slots
),

added_up AS (
    SELECT
        load_id, rule_id, wanted_figure, wanted_slot,
        MIN(CASE WHEN {{ is_own }} THEN named_text END) AS value_text,
        MIN(CASE WHEN {{ is_own }} THEN named_number END) AS value_number,
        SUM(CASE wanted_figure
    {% for name in shares %}
            WHEN '{{ name }}' THEN {{ name }}_n
    {% endfor %}
            WHEN 'mean' THEN scaled_sum
            ELSE CASE WHEN {{ is_own }} THEN all_n ELSE 0 END
        END) AS part,
        SUM(CASE wanted_figure WHEN 'missing' THEN all_n WHEN 'mean' THEN scaled_n ELSE all_n - missing_n END) AS whole,
        SUM(CASE wanted_figure WHEN 'value' THEN new_n WHEN 'mean' THEN scaled_squares ELSE 0 END) AS beside
    FROM {{ counts }} AS counts
    JOIN wanted ON wanted_rule = rule_id
    GROUP BY load_id, rule_id, wanted_figure, wanted_slot
)

SELECT load_id, rule_id, wanted_figure AS figure, wanted_slot AS slot, value_text, value_number, part, whole, beside
FROM added_up
WHERE wanted_figure <> 'other' OR part > 0
