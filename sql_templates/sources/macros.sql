{# Parsing text. A `spelling` is one of those in sqlobod/sources/spellings.py. #}

{% macro strings(texts) -%}
    {%- for text in texts %}{{ sql.string(text) }}{{ ", " if not loop.last }}{% endfor %}
{%- endmacro %}

{# The text, or NULL where it stands for a missing value: by the user's marks, or the file's word. #}
{% macro unmarked(x, marks, word=none) -%}
    {%- if marks or word -%}
    CASE WHEN trim({{ x }}) IN ({{ strings(marks | map("trim")) }}{{ ", " if marks and word }}{{ sql.string(word) if word }}) THEN NULL ELSE {{ x }} END
    {%- else %}{{ x }}{% endif %}
{%- endmacro %}

{# Whether a number equals one of those marks. #}
{% macro is_mark(number, marks, spelling, type="DOUBLE") -%}
    {{ number }} IN ({% for mark in marks %}TRY_CAST({{ value(sql.string(mark), spelling) }} AS {{ type }}){{ ", " if not loop.last }}{% endfor %})
{%- endmacro %}

{# What a text stands for, or NULL. The pattern decides, since DuckDB's casts accept too much. #}
{% macro value(x, spelling) -%}
    CASE WHEN regexp_full_match({{ x }}, {{ sql.string(spelling.pattern) }}) THEN {{ convert(x, spelling) }} END
{%- endmacro %}

{# The same for a `Reading`, which knows the column's unit, and may have two spellings. #}
{% macro read(x, reading) -%}
    COALESCE({% for spelling in reading.spellings %}{{ value(bare(x, reading.unit), spelling) }}{{ ", " if not loop.last }}{% endfor %})
{%- endmacro %}

{# A text without its unit. #}
{% macro bare(x, unit) -%}
    {%- if unit -%}
    regexp_replace(regexp_replace({{ x }}, {{ sql.string(unit.zero) }}, '0'), {{ sql.string(unit.around) }}, '\1\2')
    {%- else %}{{ x }}{% endif %}
{%- endmacro %}

{% macro convert(x, spelling) -%}
    {%- if spelling.decimal_mark %}{{ number(x, spelling.decimal_mark) }}
    {%- elif spelling.name == "year_first" %}COALESCE({{ iso(x) }}, {{ by_formats(x, spelling.formats) }})
    {%- elif spelling.name == "time_of_day" %}{{ on_first_day("CAST(%s AS TIME)" % by_formats(x, spelling.formats)) }}
    {%- elif spelling.formats %}{{ by_formats(x, spelling.formats) }}
    {%- elif spelling.name == "zoned" %}TRY_CAST(regexp_replace(regexp_replace(upper(trim({{ x }})), ' ([-+Z])', '\1'), '([T ]\d+:\d\d)([^:])', '\1:00\2') AS TIMESTAMPTZ)
    {%- else %}TRY_CAST(trim({{ x }}) AS BOOLEAN)
    {%- endif %}
{%- endmacro %}

{% macro on_first_day(time) %}(DATE '1970-01-01' + {{ time }}){% endmacro %}

{% macro iso(x) %}CASE WHEN NOT regexp_matches({{ x }}, '[mM]') THEN TRY_CAST({{ x }} AS TIMESTAMP) END{% endmacro %}

{% macro by_formats(x, formats) -%}
    {%- set halved = "regexp_replace(%s, '(?i)([ap])[.]?m[^a-z]*$', ' \\1m')" % x -%}
    CAST(try_strptime(trim(regexp_replace({{ halved }}, '[^0-9A-Za-z]+', '-', 'g'), '-'), [{{ strings(formats) }}]) AS TIMESTAMP)
{%- endmacro %}

{# Short texts with nothing to strip are the usual case, and take one cast. A double holds neither
   an integer from 2^53 up nor 1e999, so those stay text. #}
{% macro number(x, mark) -%}
    {%- set kept = "replace(regexp_replace(%s, '[^-+0-9eE(%s\u2212]', '', 'g'), ',', '.')" % (x, mark) -%}
    {%- set digits = "regexp_replace(translate(%s, '(\u2212', '--'), '(.+)-$', '-\\1')" % kept -%}
    COALESCE(
        CASE WHEN strlen({{ x }}) < 16 AND NOT contains({{ x }}, 'e') AND NOT contains({{ x }}, 'E')
            THEN TRY_CAST({{ x if mark == "." else "replace(replace(%s, '.', ''), ',', '.')" % x }} AS DOUBLE) END,
        CASE WHEN abs(TRY_CAST({{ digits }} AS DOUBLE)) < CASE WHEN regexp_matches({{ x }}, '[eE{{ mark }}]') THEN CAST('inf' AS DOUBLE) ELSE 9007199254740992 END
            THEN TRY_CAST({{ digits }} || IF(contains({{ x }}, '%'), 'e-2', '') AS DOUBLE) END
    )
{%- endmacro %}

{# Whether a text is just what DuckDB prints for a value of this type. A cast then parses it. #}
{% macro is_plain(x, type) -%}
    CAST(TRY_CAST({{ x }} AS {{ type }}) AS VARCHAR) IS NOT DISTINCT FROM {{ x }}
    {%- if type == "BIGINT" %} AND strlen({{ x }}) < 16
    {%- elif type != "BOOLEAN" %} AND isfinite(TRY_CAST({{ x }} AS {{ type }}))
    {%- endif %}
{%- endmacro %}

{# Whether a number is anything but an integer that a double holds exactly. #}
{% macro is_fraction(number) -%}
    (({{ number }}) % 1 <> 0 OR abs({{ number }}) >= 9007199254740992)
{%- endmacro %}
