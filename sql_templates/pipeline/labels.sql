{# Every row with its score and its label: 1 for an inlier, -1 for an outlier.

   A row's score is the highest that a rule gives it. A counted rule finds the row's group by a LEFT
   JOIN or, if that was never seen, its context by another. The joins are in side_by_side.sql or,
   where they would be too many, in stacked.sql. `outputs` maps carried fields to their names. With
   `details`, all that was observed and each rule's score stay too. #}
WITH {{ observed }},

{% include "pipeline/stacked.sql" if stacked else "pipeline/side_by_side.sql" %}

scored AS (
    SELECT
        tested.*,
    {% if tests.all %}
        {{ sql.opaque(tests.highest_score) if details else tests.highest_score }} AS row_score
    {% else %}
        {{ sql.double(0) }} AS row_score
    {% endif %}
    FROM tested
)

SELECT
{% for field, name in outputs.items() %}
    {{ field }}{{ " AS " ~ sql.quote(name) if name != field }},
{% endfor %}
{% if details %}
    {% for name in tests.observer.schema %}
    {{ name }},
    {% endfor %}
    {% for test in tests.all %}
    {{ test.name }},
    {% endfor %}
{% endif %}
    CASE WHEN row_score > {{ sql.literal(cut) }} THEN -1 ELSE 1 END AS label,
    row_score AS score
FROM scored
{% if flagged_only %}
WHERE row_score > {{ sql.literal(cut) }}
{% endif %}
{% if order %}
ORDER BY {{ order | join(", ") }}
{% endif %}
