{# Every value is compared as a pair: an exact text and a double, of which one is NULL (or both,
   for a missing value). Numbers, dates and bins are doubles. Text is text, and so is what no finite
   double stands for: NaN, a 19-digit code, `abc` among measurements. So the groups of every
   rule fit one table, and no match depends on how an engine prints a value. #}

{% macro number(column) -%}
    {%- set x = sql.stored(sql.column(column.field), column.type) -%}
    {%- if column.kind == "date" %}{% set value = sql.days(x) %}
    {%- elif column.kind.temporal %}{% set value = sql.microseconds(x, column.kind) %}
    {%- elif column.kind == "decimal" %}{% set value = sql.decimal_double(x) %}
    {%- elif column.is_short_float and not column.plain_cast %}{% set value = sql.short_float(x) %}
    {%- else %}{% set value = x %}{% endif -%}
    {%- if column.kind in sql.odd_kinds -%}
    CASE WHEN {{ _is_odd(column, x) }} THEN NULL ELSE {{ sql.double(value) }} END
    {%- else %}{{ sql.double(value) }}{% endif %}
{%- endmacro %}

{% macro text(column) -%}
    {%- set x = sql.stored(sql.column(column.field), column.type) -%}
    {%- if column.kind == "boolean" -%}
        {{ sql.exact("CASE WHEN %s THEN 'true' WHEN NOT %s THEN 'false' END" % (x, x), "text") }}
    {%- elif not column.kind.ordered -%}
        {{ sql.exact(x, column.kind) }}
    {%- elif column.typed_as or column.kind in sql.odd_kinds -%}
        {%- set odd -%}
        CASE
        {%- if column.typed_as %} WHEN {{ x }} IS NULL THEN {{ sql.column(column.typed_as) }}{% endif %}
        {%- if column.kind in sql.odd_kinds %} WHEN {{ _is_odd(column, x) }} THEN {{ _odd_text(column, x) }}{% endif %} END
        {%- endset -%}
        {{ sql.exact(odd, "text") }}
    {%- else -%}
        {{ sql.exact(sql.text("NULL"), "text") }}
    {%- endif %}
{%- endmacro %}

{# A double holds 15 digits. So cents do not fit from 1e13 up, nor four places from 1e11. Below that,
   a longer fraction is a quotient or a measurement, and stays a number. #}
{% macro _is_odd(column, x) -%}
    {%- if column.kind == "decimal" and not column.plain_cast -%}
        {%- set size, digits = "ABS(%s)" % sql.double(x), _digits(column, x) -%}
    ({{ sql.is_odd(x, "decimal") }} OR {{ size }} >= 1e13 AND {{ digits }} <> ROUND({{ digits }}, 0) OR {{ size }} >= 1e11 AND {{ digits }} <> ROUND({{ digits }}, 2))
    {%- else %}{{ sql.is_odd(x, column.kind) }}{% endif %}
{%- endmacro %}

{# A decimal's text has no zeros at the end of its fraction, whatever the scale of its type. #}
{% macro _odd_text(column, x) -%}
    {%- if column.kind == "decimal" and not column.plain_cast -%}
        {%- set text = sql.text(_digits(column, x)) -%}
    CASE WHEN REPLACE({{ text }}, '.', '') = {{ text }} THEN {{ text }} ELSE {{ sql.trimmed(text) }} END
    {%- else %}{{ sql.odd_text(x, column.kind) }}{% endif %}
{%- endmacro %}

{# A file's decimals were parsed as doubles, so their last digits are only in the text. #}
{% macro _digits(column, x) -%}
    {%- if column.typed_as -%}
    COALESCE(TRY_CAST({{ sql.column(column.typed_as) }} AS DECIMAL(38, 9)), TRY_CAST({{ sql.text(x) }} AS DECIMAL(38, 9)))
    {%- else %}{{ x }}{% endif %}
{%- endmacro %}

{# A binary search of the edges, for the one of `answers` that belongs to the bin. #}
{% macro search(x, edges, answers) -%}
    {%- if edges %}
        {%- set middle = edges | length // 2 -%}
        CASE WHEN {{ x }} {{ "<=" if edges[middle].closed else "<" }} {{ sql.literal(edges[middle].value) }} THEN {{
            search(x, edges[:middle], answers) }} ELSE {{ search(x, edges[middle + 1:], answers[middle + 1:]) }} END
    {%- else %}{{ sql.literal(answers[0]) }}{% endif %}
{%- endmacro %}

{# The select list that reads each feature's exact value from the source. #}
{% macro read(features) -%}
{% for feature in features %}
    {% set is_read = feature.column.type == "sampled" %}
        {{ feature.text if is_read else text(feature.column) }} AS {{ feature.text }}
        {%- if feature.ordered %},
        {{ feature.number if is_read else number(feature.column) }} AS {{ feature.number }}
        {%- endif %}{{ ",\n" if not loop.last }}
{%- endfor %}
{%- endmacro %}

{# Whether a row that was read has no value for the feature's column. #}
{% macro is_missing(feature) -%}
    ({{ feature.text }} IS NULL{{ " AND %s IS NULL" % feature.number if feature.ordered }})
{%- endmacro %}

{# The same for a group, which may have only the feature's bin or step. #}
{% macro is_unobserved(feature) -%}
    ({% for name in feature.parts %}{{ name }} IS NULL{{ " AND " if not loop.last }}{% endfor %})
{%- endmacro %}

{# The bin, step or presence of a value that was read. #}
{% macro coarse(feature) -%}
    {%- set x = feature.number -%}
    {%- if feature.presence %}{{ sql.double("CASE WHEN %s THEN 0 ELSE 1 END" % is_missing(feature)) }}
    {%- elif feature.binned %}{{ sql.double("CASE WHEN %s IS NOT NULL THEN %s END" % (x, search(x, feature.edges, range(feature.edges | length + 1)))) }}
    {%- else %}
        {%- set scaled = x if feature.grid.unit is none else "SIGN(%s) * LN(1 + ABS(%s) / %s)" % (x, x, sql.literal(feature.grid.unit)) -%}
        {{ sql.double("FLOOR(%s / %s + %s)" % (scaled, sql.literal(feature.grid.step), sql.literal(0.5))) }}
    {%- endif %}
{%- endmacro %}

{# The exact values of `features` in `rows`, and beside them `observations`, as the table `observed`.
   `carried` maps more names to SQL over the source. Each of `stages` has a name, and a SELECT of the
   table before it. #}
{% macro observed(rows, features, observations, carried={}, stages={}) %}
{% set last = stages | last if stages else "source_values" %}
source_values AS (
    SELECT
    {% for name, field in carried.items() %}
        {{ field }} AS {{ name }},
    {% endfor %}
{{ read(features) if features else "        1 AS one" }}
    FROM {{ rows }}
    {% if observations and sql.fence() %}
    {{ sql.fence() }}
    {% endif %}
),

{% for name, query in stages.items() %}
{{ name }} AS (
{{ query }}
),

{% endfor %}
observed AS (
    SELECT
        {{ last }}.*{{ "," if observations }}
    {% for name, observation in observations.items() %}
        {% if observation.note %}
        -- {{ observation.note }}
        {% endif %}
        {{ observation.sql }} AS {{ name }}{{ "," if not loop.last }}
    {% endfor %}
    FROM {{ last }}
)
{%- endmacro %}

{# What is observed of the features, as a list to select or group by, and as one to partition by. #}
{% macro names(features) -%}
    {% for feature in features %}{{ feature.parts | join(", ") }}{{ ", " if not loop.last }}{% endfor %}
{%- endmacro %}
{% macro partition(features) -%}
    {%- for feature in features %}
        {%- for name, kind in feature.parts.items() %}{{ name if kind == "text" else sql.partition_key(name) }}{{ ", " if not loop.last }}{% endfor %}
        {{- ", " if not loop.last }}
    {%- endfor %}
{%- endmacro %}
