{{ sql.literal_rows(schema, []) }}
