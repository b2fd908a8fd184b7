{# An even spread of each rule's stray values, beside the usual one, to see if they are misspellings. #}
SELECT rule_id, value_text, value_number, usual_text, usual_number
FROM (
    SELECT
        rule_id, value_text, value_number, usual_text, usual_number,
        COUNT(*) OVER (PARTITION BY rule_id) AS strays,
        ROW_NUMBER() OVER (PARTITION BY rule_id ORDER BY value_text, value_number, usual_text, usual_number) AS place
    FROM {{ described }}
    WHERE dissent = 'stray' AND 2 * n <= usual_n
) AS numbered
WHERE {{ sql.modulo("place * %d" % most, "strays") }} < {{ most }}
