{# How many rows there are, how many each combination could not judge, and how many lie outside
   each ordered feature's fitted range. `with_flagged` puts the flagged rows beside these totals,
   so that one pass gives both. #}
{% macro totals(labelled) -%}
SELECT
    COUNT(*) AS total_0
{% for number in model.checked %}
    , COUNT(*) - COUNT(score_{{ number }}) AS total_{{ loop.index }}
{% endfor %}
{% for feature in features %}
    {% set low, high = model.extents[feature.id] %}
    , COUNT(CASE WHEN {{ feature.measure }} NOT BETWEEN {{ sql.literal(low) }} AND {{ sql.literal(high) }} THEN 1 END) AS total_{{ model.checked | length + loop.index }}
{% endfor %}
FROM {{ labelled }}
{%- endmacro %}
{% if with_flagged %}
WITH labelled AS (
{{ labels }}
)

SELECT *
FROM ({{ totals("labelled") }}) AS totals
LEFT JOIN (SELECT * FROM labelled WHERE label = -1) AS flagged ON 1 = 1
{% else %}
{{ totals("(\n" ~ labels ~ "\n) AS labelled") }}
{% endif %}
