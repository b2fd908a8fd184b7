{# The fitted rows that may break a rule: those with a raised flag, or with the fingerprint of a
   group that lies in an outlier. No join is needed, since every group of these rows was seen. #}
WITH {{ observed }}

SELECT {{ columns | join(", ") }}
FROM observed
WHERE {{ sql.opaque(1) }} = 0
{% for flag in flags %}
    OR {{ flag }} = 1
{% endfor %}
{% for parts, known in fingerprints %}
    OR {{ sql.among(sql.fingerprint(parts), known) }}
{% endfor %}
