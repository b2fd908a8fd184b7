{# DuckDB: to describe a view whose table is gone would spoil the transaction. #}
SELECT column_name
FROM information_schema.columns
WHERE lower(table_name) = lower({{ sql.string(parts[-1]) }})
{% if parts[1:] %}
    AND lower({{ sql.string(parts[:-1] | join(".")) }})
        IN (lower(table_schema), lower(table_catalog), lower(table_catalog || '.' || table_schema))
{% else %}
    AND in_search_path(table_catalog, table_schema)
{% endif %}
ORDER BY ordinal_position
