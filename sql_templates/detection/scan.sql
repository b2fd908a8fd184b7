{# One pass over the source, for all the combinations that share these features. #}
{% import "macros/values.sql" as value %}
WITH source_values AS (
    SELECT
{{ value.read(features) }}
    FROM {{ source.read() }}
    {{ sql.fence() if features | selectattr("binned") | list }}
),

binned AS (
    SELECT
{{ value.binned(features) }}
    FROM source_values
)

{% set keys = value.keys(features).split(", ") %}
SELECT
{{ value.paired(features) }},
{% for feature in features if feature.binned %}
    lowest_{{ feature.id }}, highest_{{ feature.id }},
{% endfor %}
{% if fingerprinted | default(false) %}
    {{ sql.fingerprint(keys) }} AS fingerprint,
{% endif %}
    n
FROM (
    SELECT
    {% for name in keys %}
        {{ sql.ungrouped(name) if name.startswith("text") else name }},
    {% endfor %}
    {% for feature in features if feature.binned %}
        MIN(measure_{{ feature.id }}) AS lowest_{{ feature.id }}, MAX(measure_{{ feature.id }}) AS highest_{{ feature.id }},
    {% endfor %}
        COUNT(*) AS n
    FROM binned
    GROUP BY {% for name in keys %}{{ sql.grouped(name) if name.startswith("text") else name }}{{ ", " if not loop.last }}{% endfor %}

) AS counted
