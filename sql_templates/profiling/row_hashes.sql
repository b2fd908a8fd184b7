{# A number for each row that depends on its values alone, to put rows in one order. DuckDB only. #}
SELECT hash(*COLUMNS(*)) FROM {{ rows }}
