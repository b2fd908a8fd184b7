{# A forest has no cells. Its table is there so that every model has the same ones. #}
{{ sql.literal_rows(schema, []) }}
