{# For each counted rule, the fitted rows in contexts that have fewer than so many. #}
SELECT rule_id, {{ sql.double("SUM(n)") }} FROM {{ groups }} AS judged WHERE total < {{ rows }} GROUP BY rule_id
