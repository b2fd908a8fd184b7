{# For each flag, the rows that have one and the rows in which it is 1. #}
WITH {{ observed }}

SELECT
{% for flag in flags %}
    COUNT({{ flag }}) AS judged_{{ loop.index }}, SUM({{ flag }}) AS raised_{{ loop.index }}{{ "," if not loop.last }}
{% endfor %}
FROM observed
