{# The flagged rows in the columns of check/violations.sql. A row breaks all the columns at once. #}
SELECT
{% for name in keys %}
    {{ sql.quote(name) }},
{% endfor %}
    {{ sql.text(sql.string(forest.columns | join(", "))) }} AS combination,
{% for slot in (1, 2, 3) %}
    {{ sql.text("NULL") }} AS column_{{ slot }}, {{ sql.text("NULL") }} AS value_{{ slot }},
{% endfor %}
    {{ sql.whole("NULL") }} AS {{ sql.quote("count") }},
{% for slot in (1, 2, 3) %}
    {{ sql.whole("NULL") }} AS total_{{ slot }}, {{ sql.double("NULL") }} AS share_{{ slot }},
{% endfor %}
    score
FROM (
{{ labels }}
) AS labelled
WHERE label = -1
