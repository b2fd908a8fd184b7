WITH {{ observed }}

SELECT
{% for feature in features %}
    MIN({{ feature.number }}) AS {{ feature.alias }}__lowest, MAX({{ feature.number }}) AS {{ feature.alias }}__highest{{ "," if not loop.last }}
{% endfor %}
FROM observed
