{# How many rows there are, how many can be scored, and how many have each number. #}
{% import "rules/forest/macros.sql" as macros %}
SELECT
    COUNT(*) AS all_rows,
    COUNT(CASE WHEN {{ macros.is_complete(features) }} THEN 1 END) AS complete_rows,
{% for _ in features %}
    COUNT(x_{{ loop.index0 }}) AS numbers_{{ loop.index0 }}{{ "," if not loop.last }}
{% endfor %}
FROM ({{ rows }}) AS numbers
