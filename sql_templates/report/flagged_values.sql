{# Each flagged row: the labels of its `features`, whether each is a text, and its `keys`. #}
{% import "macros/readable.sql" as readable %}
SELECT
    flagged_row,
    [{% for feature in features %}{{ readable.value(feature) }}, {% endfor %}],
    [{% for feature in features %}{{ feature.text }} IS NOT NULL, {% endfor %}],
    {{ keys | join(", ") }}
FROM {{ flagged }}
ORDER BY {% for key in keys %}{{ key }}, {% endfor %}2
