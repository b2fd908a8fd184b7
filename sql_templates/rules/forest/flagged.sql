{# The flagged rows, with their blamed columns as one list. DuckDB only. #}
SELECT
    * EXCLUDE ({{ blamed | join(", ") }}),
    list_filter([{{ blamed | join(", ") }}], lambda side: side >= 0) AS blamed
FROM {{ rows }}
