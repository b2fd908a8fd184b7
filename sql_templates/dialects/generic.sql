{# Any other engine. `native` is SQLAlchemy's dialect for it: see database/generic.py.
   What is not here is standard SQL, and `doctor` refuses an engine that reads it another way. #}
{% set title = native.title %}
{% set binds_in_bulk = true %}
{% set has_digest = false %}
{% set max_literals = 20000 %} {# each row is a term of a UNION #}
{% set types = native.types %}

{% macro quote(name) %}{{ native.quote(name) }}{% endmacro %}
{% macro field(name) %}{{ native.field(name) }}{% endmacro %}
{% macro string(text) %}{{ native.string(text) }}{% endmacro %}
{% macro cast(x, kind) %}{{ native.cast(x | string, kind) }}{% endmacro %}
{% macro exact(x, kind) %}{{ sql.text(x) }}{% endmacro %}
{% set has_patterns = false %}
{% macro matches(x, pattern) %}(NULLIF(1, 1) = 1){% endmacro %}
{% macro values(schema, rows) %}{{ sql.united(schema, rows, native.no_table) }}{% endmacro %}

{% macro version() %}{% endmacro %}

{% macro any_value(source, field) -%}
    {{ native.first_row("(SELECT %s AS x FROM %s) AS source WHERE x IS NOT NULL" % (sql.quote(field), source)) }}
{%- endmacro %}

{# A row for each group of spellings that a column takes for one. A UNION has its collation. #}
{% macro merged_spellings(source, field) -%}
SELECT COUNT(*)
FROM (
    SELECT x FROM (SELECT {{ sql.text(sql.quote(field)) }} AS x FROM {{ source }}) AS source WHERE 1 = 0
    {% for spelling in ("a", "A", "a ", "á") %}
    UNION ALL SELECT {{ sql.string(spelling) }}{{ native.no_table }}
    {% endfor %}
) AS spellings
GROUP BY x
HAVING COUNT(*) > 1
{%- endmacro %}
