{# All that a later format promises is this one column. #}
SELECT MAX(sqlobod_format) FROM {{ table }}
