{# Every row of the source with its score and its label: 1 for an inlier, -1 for an outlier.

   A row's score is the highest among its combinations, each found by a LEFT JOIN on the judged
   cells. A cell that the model never saw is scored from its contexts, joined the same way.
   On the training rows every cell was seen, so `outliers` alone can stand in for the cells, and
   `fingerprints` can keep nearly all other rows from the joins.

   The joins are in side_by_side.sql or, where they would be too many, in stacked.sql.
   `carried` maps output names to fields of the source. With `details`, the features' values and each
   combination's score stay in the output; a NULL score means that it could not be judged. #}
{% import "macros/values.sql" as value %}
{% set training = outliers is defined %}
{% set with_contexts = not training and model.method != "classic" %}
{% set joins = checked | length + (model.rules | length if with_contexts else 0) %}
{% set fingerprints = fingerprints | default([]) %}
{# A scan may also hold a column that only an unchecked combination has. #}
{% set read = (model.features + fingerprints | map("first") | sum(start=[])) | unique(attribute="id") | list %}
WITH source_values AS (
    SELECT
    {% for field in carried.values() %}
        {% set odd = source.key | selectattr("field", "eq", field) | selectattr("kind", "eq", "other") | first %}
        {{ sql.groupable(sql.column(field), odd.type | lower) if odd is defined else sql.column(field) }} AS carried_{{ loop.index }},
    {% endfor %}
{{ value.read(read) if read else "        1 AS one" }}
    FROM {{ source.read() }}
    {{ sql.fence() if read | selectattr("binned") | list }}
),

binned AS (
    SELECT
    {% for name in carried %}
        carried_{{ loop.index }},
    {% endfor %}
{{ value.binned(read) ~ "," if read }}
        {{ sql.double(0) }} AS base_score
    FROM source_values
    {{ sql.fence() if read | selectattr("binned") | list }}
),

paired AS (
    SELECT
    {% for name in carried %}
        carried_{{ loop.index }},
    {% endfor %}
    {% for feature in model.features if feature.binned %}
        measure_{{ feature.id }},
    {% endfor %}
{{ value.paired(model.features) ~ "," if model.features }}
        base_score
    FROM binned
    {% for features, known in fingerprints %}
    {{ "WHERE" if loop.first else "OR" }} {{ sql.among(sql.fingerprint(value.keys(features).split(", ")), known) }}
    {% endfor %}
    {{ sql.fence() if fingerprints }}
),

{% include "labels/stacked.sql" if joins > sql.max_query_joins else "labels/side_by_side.sql" %}


SELECT
{% for name in carried %}
    carried_{{ loop.index }} AS {{ sql.quote(name) }},
{% endfor %}
{% if details %}
    {% for name in model.parts %}
    {{ name }},
    {% endfor %}
    {% for number in checked if not training %}
    score_{{ number }},
    {% endfor %}
{% endif %}
    CASE WHEN row_score > {{ sql.literal(model.cut) }} THEN -1 ELSE 1 END AS label,
    row_score AS score
FROM scored
{% if flagged_only %}
WHERE row_score > {{ sql.literal(model.cut) }}
{% endif %}
{% if order %}
ORDER BY {{ order | join(", ") }}
{% endif %}
