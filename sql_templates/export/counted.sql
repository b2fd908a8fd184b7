{# The counts of the training rows. With no such rows, every later load would pass. #}
{% from "export/refusal.sql" import refusal %}
SELECT {{ columns | join(", ") }}
FROM (SELECT {{ refusal("COUNT(*) = 0", "There are no training rows here. Run sqlobod fit in this database.") }} AS fault FROM {{ counts }}) AS guard
LEFT JOIN {{ counts }} AS counts ON fault = 0
WHERE fault = 0
