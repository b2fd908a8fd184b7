{# One row a column, in the order of Survey's fields. The cells of about one row in `step` are
   stacked, so that each pattern is compiled once, however wide the table is. #}
{% import "sources/macros.sql" as parse %}
WITH sampled AS (
    SELECT
    {% for place in places %}
        {{ parse.bare("c%d" % place, units[place]) }} AS c{{ place }}{{ "," if not loop.last }}
    {% endfor %}
    FROM {{ table }}
    {% if step > 1 %}
    WHERE hash(rowid - {{ first_row }}) % {{ step }} = 0
    {% endif %}
),
counted AS (
    SELECT field, text, COUNT(*) AS n, regexp_full_match(text, {{ sql.string(placeholder) }}) AS is_placeholder
    FROM sampled UNPIVOT (text FOR field IN (c{{ places | join(", c") }}))
    GROUP BY field, text
),
parsed AS MATERIALIZED (
    SELECT
        field, text, n,
    {% for name, spelling in spellings.items() %}
        {{ parse.value("text", spelling) }} AS {{ name }}{{ "," if not loop.last }}
    {% endfor %}
    FROM counted
    WHERE trim({{ parse.unmarked("text", marks) }}) <> '' AND NOT is_placeholder
),
-- One unit has one name, whatever its side, its spaces and its plural.
units AS (
    SELECT field, SUM(n) AS unit_rows, arg_max(parts.before || '{}' || parts.after, (n, text)) AS unit
    FROM (
        SELECT field, text, n, regexp_extract(text, {{ sql.string(with_unit) }}, ['before', 'after']) AS parts
        FROM parsed
        WHERE point IS NULL AND comma IS NULL AND regexp_matches(text, {{ sql.string(with_unit) }})
    )
    WHERE (parts.before = '') <> (parts.after = '')
    GROUP BY field, regexp_replace(parts.before || parts.after, '[\s\x{A0}\x{202F}]|(\pL\pL)s$', '\1', 'g')
),
gaps AS (
    SELECT
        field,
        (SELECT COUNT(*) FROM sampled) - SUM(n) AS empty,
        MAX((n, trim(text))) FILTER (is_placeholder AND {{ parse.unmarked("text", marks) }} NOT LIKE '%#%') AS commonest
    FROM counted
    GROUP BY field
)
SELECT
    CAST(field[2:] AS INTEGER),
    SUM(n),
    COUNT(*),
    MAX(IF(regexp_matches(text, '\d'), 0, n)),
    SUM(IF(regexp_full_match(text, '\s*0\d+([.,]\d+)?\s*'), n, 0)),
    SUM(IF(point IS NULL AND regexp_full_match(text, '-?[1-9]\d{15,}'), n, 0)),
    SUM(IF(point <> comma AND contains(text, '.'), n, 0)),
    SUM(IF({{ parse.is_fraction("point") }}, n, 0)),
    SUM(IF({{ parse.is_fraction("comma") }}, n, 0)),
    SUM(IF(point IS NOT NULL AND {{ parse.is_plain("text", "DOUBLE") }}, n, 0)),
    SUM(IF(contains(text, ':'), n, 0)),
    SUM(IF(point <> comma OR day_first <> month_first, n, 0)),
    SUM(IF(day(year_first) > 12, n, 0)),
    SUM(IF(point BETWEEN {{ serials[0] }} AND {{ serials[1] }}, n, 0)),
    (SELECT COALESCE(list((unit_rows, unit) ORDER BY unit_rows DESC, unit), []) FROM units WHERE units.field = parsed.field),
    [{% for name in spellings %}SUM(IF({{ name }} IS NULL, 0, n)){{ ", " if not loop.last }}{% endfor %}],
    ANY_VALUE(empty),
    ANY_VALUE(commonest[2]),
    COALESCE(ANY_VALUE(commonest[1]), 0)
FROM parsed
JOIN gaps USING (field)
GROUP BY field
