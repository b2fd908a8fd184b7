{# Written from Snowflake's documentation. Not run on a real server. #}
{% set title = "Snowflake" %}
{% set syntax = "snowflake" %}
{% set types = dict(sql.types, float="DOUBLE", timestamp="TIMESTAMP_NTZ", **{"zoned timestamp": "TIMESTAMP_TZ"}) %}
{% set folds_to_upper = true %}
{% set max_literals = 200000 %}

{# Users write names without quotes, and so mean their upper case. One that is `Quoted` is exact. #}
{% set standard_quote = sql.quote %}
{% macro _folded(name) -%}
    {%- set is_plain = name.isascii() and name.replace("$", "_").isidentifier() and name.is_quoted is undefined -%}
    {{ standard_quote(name | upper if is_plain else name) }}
{%- endmacro %}
{% macro quote(name) %}{{ _folded(name) if name.islower() else standard_quote(name) }}{% endmacro %}
{% macro table(parts) %}{% for part in parts %}{{ _folded(part) }}{{ "." if not loop.last }}{% endfor %}{% endmacro %}
{# 1.5e0 is fixed-point here, so one list could not hold both 1e-300 and 1e300. #}
{% macro float_literal(value) %}'{{ value }}'::DOUBLE{% endmacro %}
{% macro string(text) %}'{{ text | replace("\\", "\\\\") | replace("'", "''") }}'{% endmacro %}

{% macro exact(x, kind) %}COLLATE({{ sql.text(x) }}, 'utf8'){% endmacro %}
{% macro matches(x, pattern) %}(REGEXP_INSTR(COLLATE({{ x }}, ''), {{ sql.string(pattern.regex) }}) > 0){% endmacro %}
{% macro days(x) %}DATEDIFF(day, DATE '1970-01-01', {{ x }}){% endmacro %}
{% macro microseconds(x, kind) %}DATE_PART(epoch_microsecond, {{ x }}){% endmacro %}
{% set fingerprint_kind = "integer" %}
{% macro fingerprint(parts) %}HASH({{ sql.joined(parts) }}){% endmacro %}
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
{% macro described(field) %}{{ "bigint" if field[1] == 0 and field[5] == 0 else _types[field[1]] | default("unknown") }}{% endmacro %}

{% macro session_id() %}SELECT CURRENT_SESSION(){% endmacro %}
{% macro statement(text, session) %}{{ sql.labelled(text) }}{% endmacro %}
{% macro own_session(seconds) -%}
ALTER SESSION SET QUERY_TAG = 'sqlobod'{{ " STATEMENT_TIMEOUT_IN_SECONDS = %d" % seconds if seconds }}
{%- endmacro %}
{% macro estimate(query) %}EXPLAIN USING JSON {{ query }}{% endmacro %}
{% set estimated = '"GlobalStats"[^}]*"bytesAssigned": ?(\\d+)()' %}
{% macro kill(session) %}SELECT SYSTEM$CANCEL_ALL_QUERIES({{ session }}){% endmacro %}
{% macro short_float(x) %}{{ x }}{% endmacro %} {# every float has 8 bytes #}
