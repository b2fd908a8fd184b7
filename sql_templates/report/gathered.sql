{# The table of violations, with each of `members` under the change that causes it. #}
SELECT lines.* REPLACE (COALESCE(cause_id, finding_id) AS finding_id, COALESCE(cause_rule, rule_id) AS rule_id)
FROM {{ lines }} AS lines
LEFT JOIN {{ members }} ON member_id = finding_id
