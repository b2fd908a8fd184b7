{# The rows of the SELECT `rows` whose path may be shorter than `limit`: see forest/screen.py.
   DuckDB only. The masks are looked up in lists, since a join might choose to hash the source. #}
WITH masks AS (
    SELECT
    {% for table in masks %}
        (SELECT list(masks ORDER BY bin) FROM {{ table }} AS masks) AS masks_{{ loop.index0 }},
    {% endfor %}
),

masked AS (
    SELECT
        numbers.*,
    {% for middle, width in screen.scales %}
        {% set z = "z_%d" % loop.index0 %}
        (x_{{ loop.index0 }} - {{ sql.literal(middle) }}) / {{ sql.literal(width) }} AS {{ z }},
        masks_{{ loop.index0 }}[1 + CAST({{ bins // 2 }} * (1 + sign({{ z }}) * (1 - 1 / (1 + abs({{ z }})))) AS BIGINT)] AS mask_{{ loop.index0 }},
    {% endfor %}
    FROM ({{ rows }}) AS numbers
    CROSS JOIN masks
),

bounded AS (
    SELECT
        {{ columns | join(", ") }},
        {# `unnest` keeps the filter from being pushed down, which would repeat each look-up. #}
        unnest([{{ screen.base }}
    {% for credit in screen.credits %}
        {% set word = "word_%d" % loop.index0 %}
            + CAST({{ credit }} AS BIGINT) * bit_count({% for _ in masks %}mask_{{ loop.index0 }}.{{ word }}{{ " & " if not loop.last }}{% endfor %})
    {% endfor %}
        ]) AS bound
    FROM masked
)

SELECT * EXCLUDE (bound) FROM bounded WHERE bound < {{ limit }}
