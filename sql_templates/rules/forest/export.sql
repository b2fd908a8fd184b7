{# The flagged rows, with how many were scored and how many of those may be flagged. #}
{% from "check/limit.sql" import rows_allowed %}
SELECT flagged.*, {{ rows_allowed(model, "rows_checked") }} AS rows_allowed
FROM (
    SELECT labelled.*, COUNT(score) OVER () AS rows_checked
    FROM (
{{ labels }}
    ) AS labelled
) AS flagged
WHERE label = -1
