{# All that a check needs of the source, in one pass. Each flagged row is a line, with its `copies`,
   and the other rows of each load are one more.
   Beside them is how many rows meet each of `conditions`. #}
SELECT
{% for name in columns %}
    kept_{{ loop.index }} AS {{ name }},
{% endfor %}
    load_id, MIN(kept_label) AS label,
{% for name in conditions %}
    COUNT(meets_{{ loop.index }}) AS {{ name }},
{% endfor %}
    COUNT(*) AS copies
FROM (
    SELECT
    {% for condition in conditions.values() %}
        CASE WHEN {{ condition }} THEN 1 END AS meets_{{ loop.index }},
    {% endfor %}
    {% for name, kind in columns.items() %}
        {# Keys that a collation takes for equal must stay apart. #}
        CASE WHEN label = -1 THEN {{ sql.exact(name, kind) if name in keys and kind == "text" else name }} END AS kept_{{ loop.index }},
    {% endfor %}
        load__id AS load_id, label AS kept_label
    FROM (
{{ labels }}
    {{ sql.fence() }}
    ) AS labelled
) AS masked
GROUP BY {% for _ in columns %}kept_{{ loop.index }}, {% endfor %}load_id, kept_label
