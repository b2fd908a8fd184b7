{# The verdict on some loads, for `check` and for both exports: each figure beside its band.

   `tallies` has a few lines for each load, which count the rows that break each rule, and
   `column_figures` is rules/loads/figures.sql. Each is read once, since some engines would work
   it out again for each use. #}
{% import "rules/loads/loads.sql" as load %}
{% set no_load = sql.cast("NULL", verdict.id_kind) %}
-- What is usual for each figure of each rule. The rule -1 is the check as a whole.
WITH {{ sql.literal_table("bands", {
    "band_rule": "integer", "band_figure": "text", "band_slot": "integer",
    "usual": "float", "low": "float", "high": "float", "noise": "float", "slack": "float", "drifted": "float",
}, verdict.bands) }},

loads AS (
    SELECT
        load_id, SUM(copies) AS load_rows, SUM(flagged) AS flagged_rows, SUM(judged) AS judged_rows,
    {% for rule_id in verdict.limited %}
        SUM(broken_{{ rule_id }}) AS rule_{{ rule_id }}_rows,
    {% endfor %}
        CASE WHEN {{ verdict.is_accepted("load_id") }} THEN 0 ELSE 1 END AS is_open
    FROM {{ tallies }}
    GROUP BY load_id
),

{% set size, day = verdict.size, verdict.loads and load.day(verdict.loads, "load_id") %}
of_each_load AS (
    SELECT
        CASE WHEN band_figure IN ('broken', 'size') THEN load_id END AS own_load, band_rule, band_figure, band_slot,
        {{ sql.double(0) }} + CASE band_figure
            WHEN 'judged' THEN judged_rows
            WHEN 'listed' THEN flagged_rows
            WHEN 'flagged' THEN flagged_rows * is_open
    {% if verdict.limited %}
            WHEN 'broken' THEN CASE band_rule {% for rule_id in verdict.limited %}WHEN {{ rule_id }} THEN rule_{{ rule_id }}_rows {% endfor %}END
    {% endif %}
    {% if verdict.rhythm %}
            WHEN 'age' THEN {{ sql.days("CURRENT_DATE") }} - {{ day }}
    {% endif %}
            ELSE load_rows
        END AS own_part,
        {{ sql.double(0) }} + CASE
            WHEN band_figure IN ('judged', 'broken') THEN load_rows
    {% if not verdict.counts_rows %}
            WHEN band_figure = 'flagged' THEN {{ "judged_rows" if verdict.model.ranking else "load_rows" }}
    {% endif %}
    {% if size and size.growth %}
            -- Growth is not expected to last for ever.
            WHEN band_figure = 'size' THEN EXP({{ sql.literal(size.growth) }} * {{ sql.least(["%s - %d" % (day, size.last_day), 90]) }})
    {% endif %}
        END AS own_whole
    FROM loads
    CROSS JOIN bands
    WHERE band_rule = -1 OR band_figure IN ('broken'{{ ", 'age'" if verdict.rhythm }})
    {% if size %}
        OR band_figure = 'size' AND band_slot = {{ sql.modulo(sql.whole(day) ~ " + 3", 7) if size.bands[1:] else 0 }}
    {% endif %}
    UNION ALL
    -- With no rows, there is no load either.
    SELECT {{ no_load }}, band_rule, band_figure, band_slot, 0, NULL FROM bands WHERE band_figure = 'rows'
),

figures AS (
    SELECT
        own_load AS load_id, band_rule AS rule_id, band_figure AS figure, band_slot AS slot,
        {{ sql.text("NULL") }} AS value_text, {{ sql.double("NULL") }} AS value_number,
        SUM(own_part) AS part, COALESCE(SUM(own_whole), 1) AS whole, {{ sql.double(0) }} AS beside
    FROM of_each_load
    GROUP BY own_load, band_rule, band_figure, band_slot
{% if column_figures %}
    UNION ALL
    SELECT * FROM {{ column_figures }}
{% endif %}
),

-- The room that loads need to differ, and that which chance needs, add up as their squares do.
widened AS (
    SELECT
        figures.*, usual, low, drifted,
        usual * whole - SQRT(POWER((usual - low) * whole, 2) + noise * whole) AS fewest,
        usual * whole + SQRT(POWER((high - usual) * whole, 2) + noise * whole) + slack * {{ sql.least([1, "10 * SQRT(ABS(high) * whole)"]) }} AS by_chance
    FROM figures
    LEFT JOIN bands ON band_rule = rule_id AND band_figure = figure AND band_slot = slot
    WHERE band_rule IS NOT NULL OR figure = 'other'
),

banded AS (
    SELECT widened.*, CASE WHEN drifted * whole > by_chance THEN drifted * whole ELSE by_chance END AS most FROM widened
)

SELECT
    load_id, rule_id, figure, slot, value_text, value_number, part, whole, beside, usual, fewest, most,
    CASE
        WHEN {{ verdict.is_accepted("load_id") }} THEN 0
        WHEN part > most + 1e-9 THEN 1
        -- A value that is gone is a fault if it was a big one, or if a new one has come in its place.
        WHEN figure = 'value' AND part = 0 THEN CASE
            WHEN low > usual / 10 AND (usual + low) / 2 * whole > {{ vanished }} AND (usual >= {{ sql.literal(major) }} OR 2 * beside > usual * whole) THEN 1
            ELSE 0
        END
        -- New values take their rows from the known ones.
        WHEN figure = 'value' THEN CASE WHEN usual >= {{ sql.literal(major) }} AND part + beside < fewest THEN 1 ELSE 0 END
        WHEN part < fewest THEN 1
        ELSE 0
    END AS fails
FROM banded
