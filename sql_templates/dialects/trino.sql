{% set title = "Trino" %}
{% set syntax = "trino" %}
{% set tested = "434$" %}
{% set max_query_joins = 40 %} {# a query has at most 150 stages #}
{% set max_unions = 20 %}
{% set types = dict(sql.types, float="DOUBLE", timestamp="TIMESTAMP(6)", **{"zoned timestamp": "TIMESTAMP(6) WITH TIME ZONE"}) %}
{% set standard_is_odd = sql.is_odd %}

{# Its planner takes about a second for each thousand literals. #}
{% set unpacks_json = true %}
{% macro json_rows(text, types) %}UNNEST(CAST(json_parse({{ sql.string(text) }}) AS ARRAY(ROW({{ types | join(", ") }})))){% endmacro %}

{% macro short_float(x) %}NULLIF(format('%s', {{ x }}), 'null'){% endmacro %} {# a cast keeps 7 digits #}
{% macro exact(x, kind) %}{{ sql.text(x) }}{% endmacro %}
{% macro is_odd(x, kind) -%}
    {%- if kind == "float" %}NOT is_finite({{ x }})
    {%- elif kind == "decimal" %}abs({{ sql.double(x) }}) >= 9007199254740992
    {%- else %}{{ standard_is_odd(x, kind) }}{% endif %}
{%- endmacro %}
{% macro days(x) %}date_diff('day', DATE '1970-01-01', {{ x }}){% endmacro %}
{# No function gives less than a millisecond, so the fraction comes from the text. #}
{% macro microseconds(x, kind) -%}
    {%- set utc = sql.cast(x if kind == "timestamp" else x ~ " AT TIME ZONE 'UTC'", "timestamp") -%}
    (date_diff('second', TIMESTAMP '1970-01-01 00:00:00', date_trunc('second', {{ utc }})) * 1000000 + {{ sql.whole("substr(%s, -6)" % sql.text(utc)) }})
{%- endmacro %}
{% set fingerprint_kind = "integer" %}
{% macro fingerprint(parts) %}from_big_endian_64(xxhash64(to_utf8({{ sql.joined(parts) }}))){% endmacro %}
{% macro digest(x) %}from_base(substr(to_hex(sha256(to_utf8({{ x }}))), 1, 8), 16){% endmacro %}
{% macro row_identity() %}uuid(){% endmacro %} {# ROW_NUMBER would bring every row to one worker #}

{# An expression must compile to one Java method, of 64 KB. UNNEST keeps small ones apart. #}
{% set max_nodes = 400 %}
{% macro walked(rows, complete, sums) %}
{% set parts = [] %}
{% for _ in sums %}{{ parts.append("part_%d" % loop.index) or "" }}{% endfor %}
SELECT numbers.*, {{ sql.path(complete, parts) }} AS path_length
FROM (
    {{ rows }}
) AS numbers
CROSS JOIN UNNEST(
    ARRAY[{{ sums | join("],\n    ARRAY[") }}]
) AS walked ({{ parts | join(", ") }})
{% endmacro %}

{% macro date_text(days) %}{{ sql.text("date_add('day', %s, DATE '1970-01-01')" % sql.whole(days)) }}{% endmacro %}
{% macro timestamp_text(microseconds) -%}
    {%- set instant = "from_unixtime_nanos(CAST(%s AS DECIMAL(30)) * 1000) AT TIME ZONE 'UTC'" % sql.whole(microseconds) -%}
    {{ sql.trimmed(sql.text(sql.cast(instant, "timestamp"))) }}
{%- endmacro %}
{% macro trimmed(time) %}regexp_replace({{ time }}, '\.?0*$'){% endmacro %}

{% macro statement(text, session) %}{{ sql.labelled(text) }}{% endmacro %}
