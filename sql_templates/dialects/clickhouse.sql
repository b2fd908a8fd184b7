{% set title = "ClickHouse" %}
{% set has_primary_keys = false %} {# its primary key only sorts #}
{% set syntax = "clickhouse" %}
{% set tested = "26\\.11\\." %}
{% set max_literals = 100000 %}
{% set long_statement_options = {"settings": {
    "max_query_size": 100000000, "max_ast_elements": 10000000, "max_expanded_ast_elements": 10000000,
}} %}
{% set table_options = " ENGINE = MergeTree ORDER BY tuple()" %}
{% set kinds = {"datetime.*": "zoned timestamp"} %} {# each is an instant #}

{# A LEFT JOIN that misses gives the type's default, which is NULL only if the type is Nullable. #}
{% set types = {
    "text": "Nullable(String)", "label": "Nullable(String)", "other": "Nullable(String)",
    "boolean": "Nullable(Bool)", "integer": "Nullable(Int64)", "big integer": "Nullable(Int64)",
    "decimal": "Nullable(Decimal(38, 9))", "float": "Nullable(Float64)", "date": "Nullable(Date32)",
    "timestamp": "Nullable(DateTime64(6, 'UTC'))", "zoned timestamp": "Nullable(DateTime64(6, 'UTC'))",
} %}
{% set standard_is_odd = sql.is_odd %}

{# The driver would halve %%. #}
{% macro _escaped(text, mark) %}{{ mark }}{{ text | replace("\\", "\\\\") | replace(mark, "\\" ~ mark) | replace("%", "\\x25") }}{{ mark }}{% endmacro %}
{% macro quote(name) %}{{ _escaped(name, "`") }}{% endmacro %}
{% macro string(text) %}{{ _escaped(text, "'") }}{% endmacro %}
{% macro typed(text, kind) -%}
    {%- if "timestamp" in kind %}parseDateTime64BestEffort({{ sql.string(text) }}, 6, 'UTC')
    {%- else %}{{ sql.cast(sql.string(text), kind) }}{% endif %}
{%- endmacro %}
{% macro values(schema, rows) -%}
    {%- set columns %}{% for kind in schema.values() %}column{{ loop.index }} {{ sql.types[kind] }}{{ ", " if not loop.last }}{% endfor %}{% endset -%}
    values({{ sql.string(columns) }},
{{ sql.tuples(rows) }}    )
{%- endmacro %}

{# An alias hides a column of the same name, even in WHERE, unless the column is qualified. #}
{% macro source(relation) %}(SELECT * FROM {{ relation }}) AS source{% endmacro %}
{% macro column(name) %}source.{{ sql.quote(name) }}{% endmacro %}

{% macro double(x) %}({{ sql.cast(x, "float") }} + 0){% endmacro %} {# which turns -0 into 0 #}
{# By way of text, since a cast makes 1.4999999999999998 of a long 1.5. #}
{% macro decimal_double(x) %}toFloat64(toString({{ x }})){% endmacro %}
{% macro short_float(x) %}toFloat64(toString({{ x }})){% endmacro %}
{% macro exact(x, kind) %}{{ sql.text(x) }}{% endmacro %}
{% macro matches(x, pattern) %}match({{ x }}, {{ sql.string(pattern.regex) }}){% endmacro %}
{% macro groupable(x, type) %}toString({{ x }}){% endmacro %}
{% macro is_odd(x, kind) -%}
    {%- if kind == "float" %}NOT isFinite({{ x }})
    {%- elif kind == "decimal" %}abs(toFloat64({{ x }})) >= 9007199254740992
    {%- else %}{{ standard_is_odd(x, kind) }}{% endif %}
{%- endmacro %}
{% macro days(x) %}toInt32({{ x }}){% endmacro %}
{% macro microseconds(x, kind) %}toUnixTimestamp64Micro(toDateTime64({{ x }}, 6)){% endmacro %}
{% set fingerprint_kind = "integer" %}
{% macro fingerprint(parts) %}toInt64(sipHash64({{ sql.joined(parts) }})){% endmacro %}
{% macro digest(x) %}reinterpretAsUInt32(reverse(substring(SHA256({{ x }}), 1, 4))){% endmacro %}
{% macro row_number() %}rowNumberInAllBlocks(){% endmacro %}
{% macro same(a, b, filler) %}{{ a }} <=> {{ b }}{% endmacro %}

{% macro date_text(days) %}toString(toDate32('1970-01-01') + toInt32({{ days }})){% endmacro %}
{% macro timestamp_text(microseconds) %}{{ sql.trimmed("toString(fromUnixTimestamp64Micro(toInt64(%s), 'UTC'))" % microseconds) }}{% endmacro %}
{% macro short_float_text(x) %}toString(toFloat32({{ x }})){% endmacro %}

{% macro table_names() -%}
SELECT if(database = currentDatabase(), name, concat(database, '.', name))
FROM system.tables
WHERE lower(database) NOT IN ('system', 'information_schema')
{%- endmacro %}
{% macro type_of(x, field) %}replaceRegexpOne(toTypeName(any({{ x }})), '^Nullable\\((.*)\\)$', '\\1'){% endmacro %}

{# The mark is cut in two, or the KILL would find itself. #}
{% macro statement(text, session) %}/* {{ session }} */ {{ text }}{% endmacro %}
{% macro kill(session) %}KILL QUERY WHERE position(query, concat('{{ session[:4] }}', '{{ session[4:] }}')) > 0{% endmacro %}
