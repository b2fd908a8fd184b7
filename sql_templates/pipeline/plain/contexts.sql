{# Each context of these rules by its hash, with its rows. For each rule, `only_ID` is the hash of the
   context's value, if that is its only one. A missing value or context is always left to be judged. #}
{% import "macros/values.sql" as value %}
SELECT
    {{ sql.fingerprint(context) }} AS context_hash,
    {{ sql.whole("SUM(n)") }} AS n,
{% for rule in rules %}
    {% set hash = sql.fingerprint(rule.target.parts) %}
    CASE WHEN MIN({{ hash }}) = MAX({{ hash }}) AND NOT bool_or(
    {%- for feature in rule.features if not feature.presence %}{{ value.is_unobserved(feature) }}{{ " OR " if not loop.last }}{% endfor -%}
    ) THEN MIN({{ hash }}) END AS only_{{ rule.id }}{{ "," if not loop.last }}
{% endfor %}
FROM {{ scan }}
GROUP BY 1
