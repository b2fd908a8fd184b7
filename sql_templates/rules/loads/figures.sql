{# Each column's figures in each load, from counts.sql. Each is a `part` of a `whole`. `beside` is,
   for a value, the rows that have a new one and, for a mean, the sum of the squares. #}
WITH {{ sql.literal_table("shares", {"share": "text"}, shares) }},

totals AS (
    SELECT
        load_id, rule_id, SUM(all_n) AS rows_n, SUM(all_n - missing_n) AS filled_n,
        {% for (name,) in shares %}SUM({{ name }}_n) AS {{ name }}_rows, {% endfor %}

        SUM(scaled_n) AS scaled_rows, SUM(scaled_sum) AS sum_of_scaled, SUM(scaled_squares) AS sum_of_squares
    FROM {{ counts }}
    GROUP BY load_id, rule_id
),

-- A known value that a load lacks has no line of its own.
{{ sql.literal_table("slots", {"slot_rule": "integer", "known_slot": "integer"}, slots) }}

SELECT
    load_id, rule_id, share AS figure, 0 AS slot, {{ sql.text("NULL") }} AS value_text, {{ sql.double("NULL") }} AS value_number,
    CASE share {% for (name,) in shares %}WHEN '{{ name }}' THEN {{ name }}_rows {% endfor %}END AS part,
    CASE share WHEN 'missing' THEN rows_n ELSE filled_n END AS whole, {{ sql.double(0) }} AS beside
FROM totals
CROSS JOIN shares
UNION ALL
SELECT load_id, rule_id, 'mean', 0, NULL, NULL, sum_of_scaled, scaled_rows, sum_of_squares FROM totals
UNION ALL
SELECT totals.load_id, totals.rule_id, 'value', known_slot, NULL, NULL, COALESCE(own.all_n, 0), filled_n, new_rows
FROM totals
JOIN slots ON slot_rule = totals.rule_id
LEFT JOIN {{ counts }} AS own ON own.load_id = totals.load_id AND own.rule_id = totals.rule_id AND own.slot = known_slot
UNION ALL
SELECT totals.load_id, totals.rule_id, 'other', -1 - own.slot, named_text, named_number, own.all_n, filled_n, 0
FROM totals
JOIN {{ counts }} AS own ON own.load_id = totals.load_id AND own.rule_id = totals.rule_id
WHERE own.slot < 0
