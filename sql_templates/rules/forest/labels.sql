{# Each row of `paths` with its label and its score. One that cannot be scored is labelled 1. #}
{% import "rules/forest/macros.sql" as macros %}
SELECT
{% for name in keys %}
    key_{{ loop.index0 }} AS {{ sql.quote(name) }},
{% endfor %}
    CASE WHEN path_length < {{ forest.limit }} THEN -1 ELSE 1 END AS label,
    {{ macros.score(forest, "path_length") }} AS score
FROM (
{{ paths }}
) AS paths
{% if order %}
ORDER BY {{ order | join(", ") }}
{% endif %}
