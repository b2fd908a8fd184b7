{# The rows whose `key` reads like this. A rule that looks across rows has seen all of them first. #}
WITH {{ observed }}

SELECT {{ columns | join(", ") }}
FROM observed
WHERE {% for name, text in key.items() %}{{ sql.text(name) }} = {{ sql.string(text) }}{{ " AND " if not loop.last }}{% endfor %}

LIMIT {{ most }}
