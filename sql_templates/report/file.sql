{# A file as DuckDB alone reads it. Its guesses at types would make 7, 7.4 and 007 one value. #}
{% if is_text %}
read_csv({{ sql.string(path) }}, header = true, all_varchar = true, union_by_name = true)
{% else %}
read_parquet({{ sql.string(path) }}, union_by_name = true)
{% endif %}
