{# What `doctor` asks. Each probe uses the macros that a job uses, and reads only literal rows. #}
{% import "macros/values.sql" as value %}
{% set x = sql.quote(name) %}

{% macro source_of(kind, values) -%}
    (SELECT x AS {{ x }} FROM ({{ sql.literal_rows({"x": kind}, values | batch(1) | list) }}) AS given) AS source
{%- endmacro %}
{% macro source_with(expression) -%}
    (SELECT {{ expression }} AS {{ x }} FROM {{ one }}) AS source
{%- endmacro %}
{% set one %}({{ sql.literal_rows({"n": "integer"}, [[1]]) }}) AS one{% endset %}
{% set texts %}(SELECT {{ value.text(columns.text) }} AS x FROM {{ source_of("text", spellings) }}){% endset %}
{% set number = value.number(columns.float) %}

{% if probe == "literals" %}
SELECT {{ sql.exact(sql.string(awkward), "text") }} AS a, {{ sql.string("") }} AS b FROM {{ one }}

{% elif probe == "groups" %}
SELECT COUNT(*) FROM (SELECT x FROM {{ texts }} AS texts GROUP BY x) AS grouped

{% elif probe == "joins" %}
SELECT COUNT(*) AS joined, COUNT(cells.n) AS matched
FROM {{ texts }} AS texts
LEFT JOIN (SELECT x, 1 AS n FROM ({{ sql.literal_rows({"x": "text"}, spellings | batch(1) | list) }}) AS given) AS cells
    ON {{ sql.join_on([("texts.x", "cells.x", "text")]) }}
        AND {{ sql.same("texts.x", "cells.x", "''") }}

{% elif probe == "identities" %}
SELECT COUNT(*), MIN(copies) FROM (
    SELECT COUNT(*) AS copies
    FROM (SELECT {{ sql.row_identity() }} AS row_id FROM {{ texts }} AS texts) AS identified
    CROSS JOIN ({{ sql.literal_rows({"n": "integer"}, [[1], [2]]) }}) AS twice
    GROUP BY row_id
) AS regrouped

{% elif probe == "misses" %}
SELECT COUNT(*) AS joined, COUNT(CASE WHEN cells.score IS NULL THEN 1 END) AS missed
FROM {{ one }}
LEFT JOIN ({{ sql.literal_rows({"n": "integer", "score": "float"}, [[2, 0.5]]) }}) AS cells ON cells.n = one.n

{% elif probe == "doubles" %}
SELECT {{ number }} AS x FROM {{ source_of("float", doubles) }} ORDER BY 1

{% elif probe == "division" %}
SELECT {{ sql.double(sql.greatest(["n", 0])) }} / {{ sql.least([300000, "n * 400000"]) }} FROM {{ one }}

{% elif probe == "zeros" %}
SELECT COUNT(*) FROM (
    SELECT x FROM (
        SELECT {{ number }} AS x
        FROM (SELECT {{ x }} * {{ sql.double(0) }} AS {{ x }} FROM {{ source_of("float", [-1.0, 1.0]) }}) AS source
    ) AS zeros
    GROUP BY x
) AS grouped

{% elif probe == "fingerprints" %}
SELECT COUNT(DISTINCT {{ sql.fingerprint({"text_0": "text", "number_0": "float"}) }}) FROM (
    SELECT {{ value.text(columns.float) }} AS text_0, {{ number }} AS number_0
    FROM (SELECT {{ x }} * {{ sql.double(0) }} AS {{ x }} FROM {{ source_of("float", [-1.0, 1.0]) }}) AS source
) AS zeros

{% elif probe == "bins" %}
SELECT MIN(bin_number) AS low, SUM(bin_number) - MAX(bin_number) AS middle, MAX(bin_number) AS high
FROM (SELECT {{ value.search(x, edges, range(1000)) }} AS bin_number FROM {{ source_of("float", [0.0, 499.5, 1e9]) }}) AS binned

{% elif probe == "long_integers" %}
SELECT {{ value.number(columns["big integer"]) }} AS a, {{ value.text(columns["big integer"]) }} AS b
FROM {{ source_of("big integer", [2 ** 60 + 1]) }}

{% elif probe == "arithmetic" %}
SELECT {{ sql.modulo(x ~ " * " ~ x, 1000003) }} FROM {{ source_of("integer", [2 ** 31 - 2]) }}

{% elif probe == "dates" %}
SELECT
    (SELECT {{ value.number(columns.date) }} FROM {{ source_with(sql.typed("2024-03-31", "date")) }}) AS a,
    (SELECT {{ value.number(columns.timestamp) }} FROM {{ source_with(sql.typed("2024-03-31 12:00:00.250", "timestamp")) }}) AS b
FROM {{ one }}

{% elif probe == "calendar" %}
SELECT {{ sql.date_text(sql.double("-n")) }} AS a, {{ sql.timestamp_text("(n * %s)" % sql.double(1711886400250000)) }} AS b FROM {{ one }}

{% elif probe == "names" %}
SELECT {{ x }} FROM (WITH named AS (SELECT n + 2 AS {{ x }} FROM {{ one }}) SELECT * FROM named) AS nested LIMIT 1

{% elif probe == "ranks" %}
SELECT MIN(place) AS low, COUNT(DISTINCT id) AS ids
FROM (
    SELECT ROW_NUMBER() OVER (ORDER BY x) AS place, id
    FROM (SELECT x, {{ sql.row_number() }} AS id FROM {{ texts }} AS texts) AS numbered
) AS ranked

{% elif probe == "digests" %}
SELECT {{ sql.digest(value.text(columns.text)) }} FROM {{ source_of("text", ["á"]) }}
{% endif %}
