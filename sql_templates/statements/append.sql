{# More rows for a table: those of a `source`, literal `rows`, or one for each set of parameters
   in `slots`. #}
INSERT INTO {{ table }}
{% if source is defined %}
SELECT * FROM {{ source }}
{% elif rows is defined %}
VALUES
{{ sql.tuples(rows, booleans=true) }}
{% else %}
VALUES (:{{ slots | join(", :") }})
{% endif %}
