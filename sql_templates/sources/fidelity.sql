{# For each column that is parsed, on all its rows: 0 if every value is typed just as DuckDB prints
   it, 1 if not, and 2 if a column of whole numbers has one that is not whole after all. #}
{% import "sources/macros.sql" as parse %}
SELECT
{% for place, reading in readings.items() %}
    {% set x = "c%d" % place %}
    {% set value = parse.read(x, reading) %}
    MAX(CASE
        WHEN {{ parse.unmarked(x, marks, reading.missing) }} IS NULL THEN 0
    {% if reading.spelling.decimal_mark != "," or reading.kind.whole %}
        WHEN {{ parse.is_plain(x, reading.type) }} THEN 0
    {% endif %}
    {% if reading.kind.whole %}
        WHEN {{ parse.is_fraction(value) }} THEN 2
    {% endif %}
        ELSE 1
    END){{ "," if not loop.last }}
{% endfor %}
FROM {{ table }}
