{# Every value is compared as a pair: an exact text and a double, of which one is NULL (or both,
   for a missing value). Numbers, dates and bins are doubles. Text is text, and so is what no finite
   double stands for: NaN, a 19-digit code, `abc` among measurements. So the cells of every
   combination fit one table, and no match depends on how an engine prints a value. #}

{% macro number(column, raw=none) -%}
    {%- set x = sql.stored(raw or sql.column(column.field), column.type) -%}
    {%- if column.kind == "date" %}{% set value = sql.days(x) %}
    {%- elif column.kind.temporal %}{% set value = sql.microseconds(x, column.kind) %}
    {%- elif column.kind == "decimal" %}{% set value = sql.decimal_double(x) %}
    {%- elif column.is_short_float and not column.plain_cast %}{% set value = sql.short_float(x) %}
    {%- else %}{% set value = x %}{% endif -%}
    {%- if column.kind in sql.odd_kinds -%}
    CASE WHEN {{ _is_odd(column, x) }} THEN NULL ELSE {{ sql.double(value) }} END
    {%- else %}{{ sql.double(value) }}{% endif %}
{%- endmacro %}

{% macro text(column, raw=none) -%}
    {%- set x = sql.stored(raw or sql.column(column.field), column.type) -%}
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

{% macro bin(x, edges) -%}
    {{ sql.double("CASE WHEN %s IS NOT NULL THEN %s END" % (x, search(x, edges, range(edges | length + 1)))) }}
{%- endmacro %}

{# The names of the features' values. A feature that is not ordered has no number. #}
{% macro names(features) -%}
    {%- for feature in features %}{{ feature.parts | join(", ") }}{{ ", " if not loop.last }}{% endfor %}
{%- endmacro %}

{# The names that a scan groups by. #}
{% macro keys(features) -%}
    {%- for feature in features %}{{ feature.keys(sql.raw_kinds) | join(", ") }}{{ ", " if not loop.last }}{% endfor %}
{%- endmacro %}

{# Three select lists lead from the source to the pairs: `read`, `binned` and `paired`. A column that
   the engine groups faster as it is stored stays `raw_N` until the last, when few rows are left. #}
{% macro read(features) -%}
{% for feature in features %}
    {% if feature.can_stay(sql.raw_kinds) %}
        {{ sql.column(feature.column.field) }} AS raw_{{ feature.id }}
    {%- else %}
        {{ text(feature.column) }} AS text_{{ feature.id }}
        {%- if feature.ordered %},
        {{ number(feature.column) }} AS {{ feature.measure }}
        {%- endif %}
    {%- endif %}{{ ",\n" if not loop.last }}
{%- endfor %}
{%- endmacro %}

{% macro binned(features) -%}
{% for feature in features %}
    {% if feature.binned %}
        text_{{ feature.id }}, measure_{{ feature.id }}, {{ bin("measure_%d" % feature.id, feature.edges) }} AS number_{{ feature.id }}
    {%- else %}
        {{ feature.keys(sql.raw_kinds) | join(", ") }}
    {%- endif %}{{ ",\n" if not loop.last }}
{%- endfor %}
{%- endmacro %}

{% macro paired(features) -%}
{% for feature in features %}
    {% if feature.can_stay(sql.raw_kinds) %}
        {{ text(feature.column, "raw_%d" % feature.id) }} AS text_{{ feature.id }}
        {%- if feature.ordered %}, {{ number(feature.column, "raw_%d" % feature.id) }} AS number_{{ feature.id }}{% endif %}
    {%- else %}
        {{ feature.parts | join(", ") }}
    {%- endif %}{{ ",\n" if not loop.last }}
{%- endfor %}
{%- endmacro %}

{# The text or the number of whichever of `features` has the id `chosen`. #}
{% macro pick(chosen, features, part) -%}
    CASE {{ chosen }}
    {%- for feature in features if part == "text" or feature.ordered %} WHEN {{ feature.id }} THEN {{ part }}_{{ feature.id }}
    {%- endfor %} WHEN -1 THEN {{ sql.text("NULL") if part == "text" else sql.double("NULL") }} END
{%- endmacro %}

{# Whether two tables of cells agree on the values called `names`. #}
{% macro agree(left, right, names) -%}
{% for name in names %}
        {{ "AND " if not loop.first }}{{ sql.same("%s.%s_text" % (left, name), "%s.%s_text" % (right, name), "''") }}
        AND {{ sql.same("%s.%s_number" % (left, name), "%s.%s_number" % (right, name), 0) }}
{% endfor %}
{%- endmacro %}
