{# For each flag, the rows that have one and the rows in which it is 1. A group counts `n` times. #}
WITH {{ observed }}

SELECT
{% for flag in flags %}
    {% if of_groups | default(false) %}
    SUM(CASE WHEN {{ flag }} IS NOT NULL THEN n END) AS judged_{{ loop.index }}, SUM({{ flag }} * n)
    {%- else %}
    COUNT({{ flag }}) AS judged_{{ loop.index }}, SUM({{ flag }})
    {%- endif %} AS raised_{{ loop.index }}{{ "," if not loop.last }}
{% endfor %}
FROM observed
