{# The labels of `features` in the rows of a finding that gathers many, commonest first. #}
{% import "macros/readable.sql" as readable %}
SELECT {% for feature in features %}{{ readable.value(feature) }}{{ ", " if not loop.last }}{% endfor %}

FROM {{ flagged }}
WHERE flagged_row IN (SELECT flagged_row FROM {{ lines }} WHERE finding_id = {{ sql.string(id) }})
GROUP BY ALL
ORDER BY COUNT(*) DESC{% for feature in features %}, {{ loop.index }}{% endfor %}
