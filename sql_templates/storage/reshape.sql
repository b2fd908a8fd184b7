{# Give a table other columns, where its grants would go with it if it were dropped. #}
ALTER TABLE {{ table }}
{% for name in columns %}
    DROP COLUMN {{ name }},
{% endfor %}
{% for name, kind in schema.items() %}
    ADD COLUMN {{ name }} {{ sql.types[kind] }}{{ "," if not loop.last }}
{% endfor %}
