{# Unless one file is named, folders such as year=2024 are columns too. #}
{% import "sources/macros.sql" as parse %}
read_parquet([{{ parse.strings(paths) }}], {{ "hive_partitioning = false" if alone else "union_by_name = true" }})
