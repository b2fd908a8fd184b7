{% import "sources/macros.sql" as parse %}
(
    SELECT
        {{ row_number }} AS sqlobod_row,
    {% for x, column in columns %}
        {% if column.spelling == "time_of_day" %}
        {{ x }} AS {{ sql.quote(column.name) }},
        CAST({{ x }} AS VARCHAR) AS {{ sql.quote(column.typed_as) }},
        {{ parse.on_first_day("CAST(%s AS TIME)" % x) }}
        {%- elif marks and column.kind == "text" %}
        {{ parse.unmarked(x, marks) }}
        {%- elif marks and column.kind.ordered and not column.kind.temporal %}
        CASE WHEN {{ parse.is_mark(x, marks, point, "FLOAT" if column.type == "FLOAT" else "DOUBLE") }} THEN NULL ELSE {{ x }} END
        {%- else %}
        {{ x }}
        {%- endif %} AS {{ sql.quote(column.field) }}{{ "," if not loop.last }}
    {% endfor %}
    FROM {{ relation }} AS stored
) AS source
