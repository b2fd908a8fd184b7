{# The fingerprint of each scan's cells that lie in an outlier. A clash of two fingerprints only
   lets a few more rows through to the joins, which compare the values themselves. #}
{% for table, features in scans.items() %}
SELECT {{ loop.index0 }} AS scan, fingerprint
FROM {{ table }}
WHERE 1 = 0
{% for number in checked if not model.combinations[number].features | reject("in", features) | list %}
    {% set own, as_cell = [], [] %}
    {% for feature in model.combinations[number].features %}
        {% set slot = ("value", "first", "second")[loop.index0] %}
        {{- own.extend(feature.parts) or as_cell.extend([slot ~ "_text", slot ~ "_number"][:feature.parts | length]) or "" -}}
    {% endfor %}
    OR {{ sql.fingerprint(own) }} IN (SELECT {{ sql.fingerprint(as_cell) }} FROM {{ outliers }} WHERE combination = {{ number }})
{% endfor %}
{{ "UNION ALL" if not loop.last }}
{% endfor %}
LIMIT {{ most }}
