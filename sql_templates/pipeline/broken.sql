SELECT DISTINCT rule_id FROM {{ outliers }}
