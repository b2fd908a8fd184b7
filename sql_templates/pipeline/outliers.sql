{# The few groups that flag a row. #}
SELECT * FROM {{ groups }} WHERE score > {{ sql.literal(cut) }}
