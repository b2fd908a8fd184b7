{# Written from Snowflake's documentation. Not run on a real server. #}
{% set title = "Snowflake" %}
{% set types = dict(sql.types, float="DOUBLE", timestamp="TIMESTAMP_NTZ", **{"zoned timestamp": "TIMESTAMP_TZ"}) %}

{# An unquoted name means its upper case. #}
{% macro field(name) %}{{ sql.quote(name | upper if name.isascii() and name.isidentifier() and name.islower() else name) }}{% endmacro %}
{% macro string(text) %}'{{ text | replace("\\", "\\\\") | replace("'", "''") }}'{% endmacro %}

{% macro exact(x, kind) %}COLLATE({{ sql.text(x) }}, 'utf8'){% endmacro %}
{% macro days(x) %}DATEDIFF(day, DATE '1970-01-01', {{ x }}){% endmacro %}
{% macro microseconds(x, kind) %}DATE_PART(epoch_microsecond, {{ x }}){% endmacro %}
{% macro code(x) %}CASE WHEN {{ x }} IS NOT NULL THEN HASH({{ x }}) END{% endmacro %}
{% macro digest(x) %}TO_NUMBER(UPPER(LEFT(SHA2({{ x }}, 256), 8)), 'XXXXXXXX'){% endmacro %}
{% macro row_number() %}SEQ8(){% endmacro %}
{% macro same(a, b, filler) %}{{ a }} IS NOT DISTINCT FROM {{ b }}{% endmacro %}

{% macro date_text(days) %}TO_VARCHAR(DATEADD(day, {{ sql.whole(days) }}, DATE '1970-01-01'), 'YYYY-MM-DD'){% endmacro %}
{% macro timestamp_text(microseconds) %}{{ sql.trimmed("TO_VARCHAR(TO_TIMESTAMP_NTZ(%s, 6), 'YYYY-MM-DD HH24:MI:SS.FF6')" % sql.whole(microseconds)) }}{% endmacro %}

{% macro version() %}SELECT CURRENT_VERSION(){% endmacro %}
{% macro table_names() -%}
SELECT IFF(table_schema = CURRENT_SCHEMA(), table_name, table_schema || '.' || table_name)
FROM information_schema.tables
WHERE table_schema <> 'INFORMATION_SCHEMA'
{%- endmacro %}

{# By the driver's type codes. An integer is a decimal whose scale is 0. #}
{% set _types = [
    "decimal", "double", "text", "date", "timestamp", "variant", "timestamp_ltz", "timestamptz",
    "timestamp_ntz", "object", "array", "binary", "time", "boolean", "geography", "geometry", "vector",
] %}
{% macro describe(source, fields) -%}
SELECT {% for field in fields %}'{{ "bigint" if field[1] == 0 and field[5] == 0 else _types[field[1]] | default("unknown") }}' AS type_{{ loop.index }}{{ ", " if not loop.last }}{% endfor %}
{%- endmacro %}

{% macro session_id() %}SELECT CURRENT_SESSION(){% endmacro %}
{% macro kill(session) %}SELECT SYSTEM$CANCEL_ALL_QUERIES({{ session }}){% endmacro %}
{% macro short_float(x) %}{{ x }}{% endmacro %} {# every float has 8 bytes #}
