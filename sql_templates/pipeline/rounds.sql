{# Rows that were found in several rounds, each kept once. Rows with the same values are found in the
   same rounds, so this needs no key. #}
SELECT {{ columns | join(", ") }}
FROM (
    SELECT *, MIN(in_round) OVER (PARTITION BY {{ observed | join(", ") }}) AS first_round
    FROM (
    {% for table in tables %}
        SELECT {{ loop.index }} AS in_round, * FROM {{ table }}{{ " UNION ALL" if not loop.last }}
    {% endfor %}
    ) AS rounds
) AS ranked
WHERE in_round = first_round
