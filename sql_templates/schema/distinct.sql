{# How many different tuples of values the features have, and how many rows have one. #}
{% import "macros/values.sql" as value %}
WITH {{ value.observed(rows, features, {}) }}

SELECT COUNT(*) AS tuples, SUM(n) AS filled
FROM (
    SELECT COUNT(*) AS n
    FROM observed
    WHERE {% for feature in features %}NOT {{ value.is_missing(feature) }}{{ " AND " if not loop.last }}{% endfor %}

    GROUP BY {{ value.names(features) }}
) AS tuple_counts
