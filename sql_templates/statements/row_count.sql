SELECT COUNT(*) FROM {{ rows }}
