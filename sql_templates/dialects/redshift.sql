{# Written from Redshift's documentation. Not run on a real server. #}
{% set title = "Redshift" %}
{% set syntax = "redshift" %}
{% set refills_in_place = true %}
{% set ignores_trailing_spaces = true %}
{% set max_statement = 16 * 2 ** 20 %}
{% set max_literals = 50000 %} {# each row is a term of a UNION #}
{# TEXT, and a bare VARCHAR, hold only 256 bytes. #}
{% set types = dict(sql.types, text="VARCHAR(65535)", label="VARCHAR(65535)", other="VARCHAR(65535)") %}

{% macro string(text) %}'{{ text | replace("\\", "\\\\") | replace("'", "''") }}'{% endmacro %}
{# VALUES cannot follow FROM. #}
{% macro values(schema, rows) %}{{ sql.united(schema, rows, "") }}{% endmacro %}
{% macro exact(x, kind) %}COLLATE({{ sql.text(x) }}, 'case_sensitive'){% endmacro %}
{% macro days(x) %}DATEDIFF('day', DATE '1970-01-01', {{ x }}){% endmacro %}
{% macro microseconds(x, kind) -%}
    DATEDIFF('microsecond', TIMESTAMP '1970-01-01 00:00:00', {{ x if kind == "timestamp" else "(%s AT TIME ZONE 'UTC')" % x }})
{%- endmacro %}
{% set fingerprint_kind = "integer" %}
{% macro fingerprint(parts) %}FNV_HASH({{ sql.joined(parts) }}){% endmacro %}
{% macro digest(x) %}STRTOL(LEFT(SHA2({{ x }}, 256), 8), 16){% endmacro %}

{% macro date_text(days) %}TO_CHAR(DATE '1970-01-01' + CAST({{ days }} AS INTEGER), 'YYYY-MM-DD'){% endmacro %}
{% macro timestamp_text(microseconds) -%}
    {{ sql.trimmed("TO_CHAR(TIMESTAMP '1970-01-01 00:00:00' + %s * INTERVAL '1 microsecond', 'YYYY-MM-DD HH24:MI:SS.US')" % sql.whole(microseconds)) }}
{%- endmacro %}

{# There are no savepoints. Names are in lower case, quoted or not. #}
{% macro listed(name) -%}
SELECT 1 FROM svv_tables
WHERE table_name = LOWER({{ sql.string(name[-1]) }})
    AND table_schema = {{ "LOWER(%s)" % sql.string(name[-2]) if name[1:] else "current_schema()" }}
{%- endmacro %}
{% macro table_names() -%}
SELECT CASE WHEN table_schema = current_schema() THEN '' ELSE table_schema || '.' END || table_name
FROM svv_tables
WHERE table_schema NOT IN ('information_schema', 'pg_catalog')
{%- endmacro %}

{# By the wire protocol's numbers. #}
{% set _types = {
    16: "boolean", 20: "bigint", 21: "smallint", 23: "integer", 25: "text", 700: "real", 701: "double",
    1042: "bpchar", 1043: "text", 1082: "date", 1083: "time", 1114: "timestamp", 1184: "timestamptz",
    1700: "numeric", 3000: "geometry", 4000: "super", 6551: "varbyte",
} %}
{% macro described(field) %}{{ _types.get(field[1], "unknown") }}{% endmacro %}
{% macro statement(text, session) %}{{ sql.labelled(text) }}{% endmacro %}
