{# Written from BigQuery's documentation. Not run on a real server. #}
{% set title = "BigQuery" %}
{% set syntax = "bigquery" %}
{% set max_statement = 1024000 %}
{% set max_view = 256000 %}
{% set kinds = {"timestamp": "zoned timestamp"} %}
{% set types = {
    "text": "STRING", "label": "STRING", "other": "STRING", "boolean": "BOOL",
    "integer": "INT64", "big integer": "INT64", "decimal": "NUMERIC", "float": "FLOAT64",
    "date": "DATE", "timestamp": "DATETIME", "zoned timestamp": "TIMESTAMP",
} %}

{# A quoted text cannot hold a line break. #}
{% macro _escaped(text, mark) -%}
    {{ mark }}{{ text | replace("\\", "\\\\") | replace(mark, "\\" ~ mark) | replace("\n", "\\n") | replace("\r", "\\r") }}{{ mark }}
{%- endmacro %}
{% macro quote(name) %}{{ _escaped(name, "`") }}{% endmacro %}
{# A view's tables need their dataset, whatever the default is. `home` is the connection's. #}
{% set standard_table = sql.table %}
{% macro table(parts) %}{{ standard_table(home + parts if parts | length == 1 and "." not in parts[0] else parts) }}{% endmacro %}
{# A table's name hides a column of the same name, unless the column is qualified. #}
{% macro source(relation) %}(SELECT * FROM {{ relation }}) AS source{% endmacro %}
{% macro column(name) %}source.{{ sql.quote(name) }}{% endmacro %}
{% macro string(text) %}{{ _escaped(text, "'") }}{% endmacro %}
{% macro values(schema, rows) %}UNNEST(ARRAY<STRUCT<{% for kind in schema.values() %}column{{ loop.index }} {{ sql.types[kind] }}{{ ", " if not loop.last }}{% endfor %}>>[
{{ sql.tuples(rows, "STRUCT") }}    ])
{%- endmacro %}

{% macro exact(x, kind) %}COLLATE({{ sql.text(x) }}, ''){% endmacro %}
{% macro matches(x, pattern) %}REGEXP_CONTAINS({{ x }}, {{ sql.string(pattern.regex) }}){% endmacro %}
{% macro days(x) %}UNIX_DATE({{ x }}){% endmacro %}
{% macro microseconds(x, kind) %}UNIX_MICROS({{ "TIMESTAMP(%s, 'UTC')" % x if kind == "timestamp" else x }}){% endmacro %}
{% set fingerprint_kind = "integer" %}
{% macro fingerprint(parts) %}FARM_FINGERPRINT({{ sql.joined(parts) }}){% endmacro %}
{% macro digest(x) %}CAST(CONCAT('0x', SUBSTR(TO_HEX(SHA256({{ x }})), 1, 8)) AS INT64){% endmacro %}
{% macro partition_key(x) %}CAST({{ x }} + 0 AS STRING){% endmacro %} {# adding 0 turns -0 into 0 #}
{% macro groupable(x, type) %}{{ x if type == "bytes" else "TO_JSON_STRING(%s)" % x }}{% endmacro %}
{% macro modulo(x, divisor) %}MOD({{ x }}, {{ divisor }}){% endmacro %}

{% macro date_text(days) %}{{ sql.text("DATE_FROM_UNIX_DATE(%s)" % sql.whole(days)) }}{% endmacro %}
{% macro timestamp_text(microseconds) %}FORMAT_TIMESTAMP({{ sql.string("%F %H:%M:%E*S") }}, TIMESTAMP_MICROS({{ sql.whole(microseconds) }}), 'UTC'){% endmacro %}
{% macro short_float_text(x) %}{{ sql.text(x) }}{% endmacro %}

{% macro version() %}{% endmacro %}
{% macro table_names() %}SELECT table_name FROM {{ sql.table(home) ~ "." if home }}INFORMATION_SCHEMA.TABLES{% endmacro %}
{% macro short_float(x) %}{{ x }}{% endmacro %} {# every float has 8 bytes #}
