{# Each column in its own type and, where that loses something, also as it was typed.
   A time of day is a timestamp in its field, and a TIME under its name, which `where` sees. #}
{% import "sources/macros.sql" as parse %}
WITH parsed AS (
    SELECT
        rowid - {{ first_row }} + 1 AS sqlobod_row
    {% for place, column in columns.items() %}
        {% set x = parse.unmarked("c%d" % place, marks, column.missing) %}
        , {{ x }} AS text_{{ place }}
        {% if column.typed_as %}
        , {{ parse.read("text_%d" % place, readings[place]) }} AS value_{{ place }}
        {% elif place in readings %}
        , CAST(text_{{ place }} AS {{ column.type }}) AS value_{{ place }}
        {% endif %}
    {% endfor %}
    FROM {{ table }}
)
SELECT
    sqlobod_row
{% for place, column in columns.items() %}
    {% set text, value = "parsed.text_%d" % place, "parsed.value_%d" % place %}
    {% set spelling = readings[place].spelling if place in readings else none %}
    {% set marked = parse.is_mark(value, marks, spelling) if marks and spelling and spelling.decimal_mark else none %}
    {% if not spelling %}
    , {{ text }}
    {%- elif marked %}
    , CASE WHEN {{ marked }} THEN NULL ELSE CAST({{ value }} AS {{ column.type }}) END
    {%- elif column.kind == "date" %}
    , CASE WHEN {{ value }} = CAST({{ value }} AS DATE) THEN CAST({{ value }} AS DATE) END
    {%- else %}
    , CAST({{ value }} AS {{ column.type }})
    {%- endif %} AS {{ sql.quote(column.field) }}
    {% if column.field != column.name %}
    , CAST({{ value }} AS TIME) AS {{ sql.quote(column.name) }}
    {% endif %}
    {% if column.typed_as %}
    , CASE
        {% if marked %}
        WHEN {{ marked }} THEN NULL
        {% endif %}
        WHEN {{ value }} IS NOT NULL THEN {{ text }}
        WHEN trim({{ text }}) <> '' THEN {{ text }}
    END AS {{ sql.quote(column.typed_as) }}
    {% endif %}
{% endfor %}
FROM parsed
