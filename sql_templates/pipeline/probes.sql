{# The values by which the counted rules look these rows up. #}
{% import "macros/lines.sql" as lines %}
WITH {{ sql.literal_table("rules", {"line_rule": "integer"}, tests.counted | fields(["id"])) }},

{{ lines.probes(tests, suspects) }}

SELECT DISTINCT line_rule{% for name in tests.probes %}, probe_{{ name }}{% endfor %} FROM probes
