{# The rows that hold a finding's values. #}
{% from "report/conditions.sql" import holds %}
SELECT *
FROM {{ sql.source(origin.relation) }}
{% for condition in conditions %}
{{ "WHERE" if loop.first else "  AND" }} {{ holds(condition, origin, missing) }}
{% endfor %}
{% if origin.where %}
  AND (
{{ origin.where }}
  )
{% endif %}
