{# Never `tested`: a connection's character set and sql_mode change what a literal means. #}
{% set title = "MySQL" %}
{% set syntax = "mysql" %}
{% set snapshot = ["SET TRANSACTION ISOLATION LEVEL REPEATABLE READ", "START TRANSACTION"] %}
{% set binds_in_bulk = true %}
{% set joins_by_index = true %}
{% set max_joins = 60 %}
{% set collation = "utf8mb4_0900_bin" %} {# utf8mb4_bin ignores trailing spaces #}
{% set table_options = " CHARACTER SET utf8mb4 COLLATE " ~ collation %}
{% set types = dict(sql.types, text="LONGTEXT", label="LONGTEXT", other="LONGTEXT", float="DOUBLE",
    timestamp="DATETIME(6)", **{"zoned timestamp": "DATETIME(6)"}) %}
{% set odd_kinds = ["decimal", "big integer", "date", "timestamp"] %}
{% set standard_is_odd = sql.is_odd %}

{% macro quote(name) %}`{{ name | replace("`", "``") }}`{% endmacro %}
{# Hexadecimal reads one way, with NO_BACKSLASH_ESCAPES or without. #}
{% macro string(text) -%}
    {%- if "\\" in text or "\0" in text %}_utf8mb4 X'{{ text.encode().hex() }}'
    {%- else %}'{{ text | replace("'", "''") }}'{% endif %}
{%- endmacro %}
{% macro values(schema, rows) %}(VALUES
{{ sql.tuples(rows, "ROW") }}    ) AS literal_rows ({{ sql.numbered(schema) }})
{%- endmacro %}

{% macro cast(x, kind) -%}
    {%- if kind == "text" %}(CAST({{ x }} AS CHAR CHARACTER SET utf8mb4) COLLATE {{ sql.collation }})
    {%- else %}CAST({{ x }} AS {{ sql.types[kind] | replace("BIGINT", "SIGNED") }}){% endif %}
{%- endmacro %}
{# Its text has 6 digits, and a float can need 9. #}
{% macro short_float(x) -%}
    CASE WHEN CAST(CONCAT({{ x }}) AS FLOAT) = {{ x }} THEN {{ sql.double("CONCAT(%s)" % x) }}
    {%- for digits in (7, 8, 9) %}
        {%- set rounded = "ROUND(%s, %d - FLOOR(LOG10(ABS(%s))))" % (sql.double(x), digits - 1, x) %}
 {{ "ELSE" if loop.last else "WHEN CAST(%s AS FLOAT) = %s THEN" % (rounded, x) }} {{ rounded }}
    {%- endfor %} END
{%- endmacro %}
{% macro exact(x, kind) %}{{ sql.text(x) }}{% endmacro %}
{% macro matches(x, pattern) %}({{ x }} REGEXP {{ sql.string(pattern.regex) }}){% endmacro %}
{# An odd date is one such as 0000-00-00. #}
{% macro is_odd(x, kind) -%}
    {%- if kind in ("date", "timestamp") %}(MONTH({{ x }}) = 0 OR DAY({{ x }}) = 0)
    {%- else %}{{ standard_is_odd(x, kind) }}{% endif %}
{%- endmacro %}
{% macro days(x) %}DATEDIFF({{ x }}, '1970-01-01'){% endmacro %}
{% macro microseconds(x, kind) -%}
    {%- if kind == "timestamp" %}TIMESTAMPDIFF(MICROSECOND, '1970-01-01', {{ x }})
    {%- else %}(UNIX_TIMESTAMP({{ x }}) * 1000000){% endif %}
{%- endmacro %}
{% macro digest(x) %}CAST(CONV(LEFT(SHA2({{ x }}, 256), 8), 16, 10) AS SIGNED){% endmacro %}
{% set fingerprint_kind = "integer" %}
{# Adding 0 turns -0 into 0. A text that is too long for the server gives NULL. #}
{% macro fingerprint(parts) -%}
    COALESCE(CRC32(CONCAT_WS('|'{% for part, kind in parts.items() %}, {{ part if kind == "text" else part ~ " + 0" }}{% endfor %})), 0)
{%- endmacro %}
{% macro same(a, b, filler) %}{{ a }} <=> {{ b }}{% endmacro %}
{% macro fence() %}LIMIT 9223372036854775807{% endmacro %}

{% macro date_text(days) %}{{ sql.text("DATE '1970-01-01' + INTERVAL %s DAY" % sql.whole(days)) }}{% endmacro %}
{% macro timestamp_text(microseconds) -%}
    {{ sql.text(sql.trimmed(sql.cast("TIMESTAMP '1970-01-01 00:00:00' + INTERVAL %s MICROSECOND" % sql.whole(microseconds), "timestamp"))) }}
{%- endmacro %}
{% macro trimmed(time) %}TRIM(TRAILING '.' FROM TRIM(TRAILING '0' FROM {{ time }})){% endmacro %}
{% macro short_float_text(x) %}{{ sql.text("CAST(%s AS FLOAT)" % x) }}{% endmacro %}
{% macro concat(a, b) %}CONCAT({{ a }}, {{ b }}){% endmacro %}

{# An index holds only the start of a text. #}
{% macro index(table, name, columns) -%}
CREATE INDEX {{ name }} ON {{ table }} ({% for column in columns %}{{ column }}{{ "(100)" if column.endswith("_text") }}{{ ", " if not loop.last }}{% endfor %})
{%- endmacro %}
{% macro analyze(table) %}ANALYZE TABLE {{ table }}{% endmacro %}
{% macro table_names() -%}
SELECT IF(table_schema = DATABASE(), table_name, CONCAT(table_schema, '.', table_name))
FROM information_schema.tables
WHERE table_schema NOT IN ('information_schema', 'mysql', 'performance_schema', 'sys')
{%- endmacro %}

{# The numbers are those of the wire protocol, which has one for both text and bytes. #}
{% set _types = {
    0: "decimal", 1: "tinyint", 2: "smallint", 3: "integer", 4: "float", 5: "double", 6: "null",
    7: "timestamptz", 8: "bigint", 9: "integer", 10: "date", 11: "time", 12: "datetime",
    13: "smallint", 16: "bit", 242: "vector", 245: "json", 246: "decimal", 255: "geometry",
} %}
{% macro type_of(x, field) -%}
    {%- if field[1] in _types %}IF(COUNT(*) = 0, '{{ _types[field[1]] }}', NULL)
    {%- else %}IF(CHARSET(MAX({{ x }})) = 'binary', 'binary', 'text'){% endif %}
{%- endmacro %}

{% macro session_id() %}SELECT CONNECTION_ID(){% endmacro %}
{% macro kill(session) %}KILL QUERY {{ session }}{% endmacro %}
