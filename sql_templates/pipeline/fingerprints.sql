{# The fingerprints of a scan's groups that lie in an outlier of one of `rules`. A clash of two
   fingerprints only lets a few more rows through, and those are tested by their values. #}
{% for rule, own, judged in rules %}
SELECT fingerprint FROM {{ scan }}
WHERE {{ sql.fingerprint(own) }} IN (SELECT {{ sql.fingerprint(judged) }} FROM {{ outliers }} WHERE rule_id = {{ rule.id }})
{{ "UNION" if not loop.last }}
{% endfor %}
