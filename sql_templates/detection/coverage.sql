{# All that a check needs of the source, in one pass. Each flagged row is a line, with its `copies`,
   and all other rows are one more. Beside them are how many rows each combination could not judge,
   and how many lie outside each ordered feature's fitted range. #}
{% import "macros/unseen.sql" as unseen %}
SELECT
{% for name in columns %}
    kept_{{ loop.index }} AS {{ name }},
{% endfor %}
{% for place in range(model.checked | length + ranged | length) %}
    COUNT(counts_{{ place }}) AS total_{{ place }},
{% endfor %}
    COUNT(*) AS copies
FROM (
    SELECT
    {% for number in model.checked %}
        CASE WHEN score_{{ number }} IS NULL THEN 1 END AS counts_{{ loop.index0 }},
    {% endfor %}
    {% for feature in ranged %}
        CASE WHEN {{ unseen.is_outside(feature, model) }} THEN 1 END AS counts_{{ model.checked | length + loop.index0 }},
    {% endfor %}
    {% for name, kind in columns.items() %}
        {# Keys that a collation takes for equal must stay apart. #}
        CASE WHEN label = -1 THEN {{ sql.exact(name, kind) if name.startswith("key") and kind == "text" else name }} END AS kept_{{ loop.index }}{{ "," if not loop.last }}
    {% endfor %}
    FROM (
{{ labels }}
    {{ sql.fence() }}
    ) AS earlier
) AS masked
GROUP BY {% for _ in columns %}kept_{{ loop.index }}{{ ", " if not loop.last }}{% endfor %}
