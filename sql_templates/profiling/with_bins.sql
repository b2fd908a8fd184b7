{# The source, with the interval of each binned column beside it. #}
{% import "macros/values.sql" as value %}
SELECT
{% for column in source.columns %}
    {{ sql.column(column.field) }} AS {{ sql.quote(column.name) }}{{ "," if features or not loop.last }}
{% endfor %}
{% for feature, labels in features.items() %}
    {% set x = value.number(feature.column) %}
    CASE
        WHEN {{ x }} IS NOT NULL THEN {{ value.search(x, feature.edges, labels) }}
        ELSE {{ value.text(feature.column) }}
    END AS {{ sql.quote(feature.name ~ "_bins") }}{{ "," if not loop.last }}
{% endfor %}
FROM {{ source.read() }}
