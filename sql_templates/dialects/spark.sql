{% set title = "Spark" %}
{% set syntax = "spark" %}
{% set tested = "4\\.3\\." %}
{% set max_query_joins = 40 %} {# each takes one of the analyser's 100 iterations #}
{% set kinds = {"timestamp": "zoned timestamp", "void": "text"} %}
{% set types = dict(sql.types, text="STRING", label="STRING", other="STRING", float="DOUBLE",
    timestamp="TIMESTAMP_NTZ", **{"zoned timestamp": "TIMESTAMP_LTZ"}) %}

{% macro quote(name) %}`{{ name | replace("`", "``") }}`{% endmacro %}
{# Spark would put a variable's value in place of ${name}, even inside a literal. #}
{% macro string(text) %}'{{ text | replace("\\", "\\\\") | replace("'", "\\'") | replace("${", "$\\{") }}'{% endmacro %}

{# By way of bytes, which have no collation. #}
{% macro exact(x, kind) %}{{ sql.text("CAST(%s AS BINARY)" % (x if kind == "text" else sql.text(x))) }}{% endmacro %}
{% macro groupable(x, type) %}{{ x if type == "binary" else sql.text(x) }}{% endmacro %}
{% macro days(x) %}unix_date({{ x }}){% endmacro %}
{% macro microseconds(x, kind) -%}
    {%- if kind == "timestamp" %}(CAST({{ x }} - TIMESTAMP_NTZ '1970-01-01 00:00:00' AS DECIMAL(20, 6)) * 1000000)
    {%- else %}unix_micros({{ x }}){% endif %}
{%- endmacro %}
{% macro digest(x) %}CAST(conv(substr(sha2({{ x }}, 256), 1, 8), 16, 10) AS BIGINT){% endmacro %}
{# ROW_NUMBER would bring every row to one executor. Each partition's ids start at a multiple of
   2^33, which is only 4 modulo the sample's prime, so they are spread out first. #}
{% macro row_number() %}(monotonically_increasing_id() + spark_partition_id() * 1000003019L){% endmacro %}
{% set fingerprint_kind = "integer" %}
{% macro fingerprint(parts) %}xxhash64({{ parts | join(", ") }}){% endmacro %}
{# Spark would copy a deterministic filter once for each subset of its columns, as a constraint. #}
{% macro opaque(x) %}IF(spark_partition_id() < 0, NULL, {{ x }}){% endmacro %}
{% macro same(a, b, filler) %}{{ a }} <=> {{ b }}{% endmacro %}

{% macro date_text(days) %}{{ sql.text("date_from_unix_date(CAST(%s AS INT))" % days) }}{% endmacro %}
{% macro timestamp_text(microseconds) %}{{ sql.text("TIMESTAMP_NTZ '1970-01-01 00:00:00' + INTERVAL '0.000001' SECOND * " ~ sql.whole(microseconds)) }}{% endmacro %}

{% macro table_names() %}SHOW TABLES{% endmacro %}
{% macro estimate(query) %}EXPLAIN COST {{ query }}{% endmacro %}
{% set estimated = "Relation.*sizeInBytes=([\\d.]+) ([KMGTP]?)i?B" %}
