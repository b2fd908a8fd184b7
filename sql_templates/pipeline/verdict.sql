{# The verdict on some loads, for `check` and for both exports: each figure beside its band.

   `tallies` has a few lines for each load, which count the rows that break each rule, and
   `column_figures` is rules/loads/figures.sql. #}
{% import "rules/loads/loads.sql" as load %}
{% set no_load = sql.cast("NULL", verdict.id_kind) %}
{% macro figure(load_id, rule_id, name, part, whole, slot=0) -%}
    SELECT {{ load_id }}, {{ rule_id }}, '{{ name }}', {{ slot }}, NULL, NULL, {{ part }}, {{ whole }}, 0
{%- endmacro %}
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
        CASE WHEN {{ verdict.is_accepted("load_id") }} THEN 1 ELSE 0 END AS is_accepted
    FROM {{ tallies }}
    GROUP BY load_id
),

figures AS (
    SELECT
        {{ no_load }} AS load_id, -1 AS rule_id, {{ sql.text("'rows'") }} AS figure, 0 AS slot,
        {{ sql.text("NULL") }} AS value_text, {{ sql.double("NULL") }} AS value_number,
        {{ sql.double("COALESCE(SUM(load_rows), 0)") }} AS part, {{ sql.double(1) }} AS whole, {{ sql.double(0) }} AS beside
    FROM loads
    UNION ALL
    {{ figure(no_load, -1, "judged", "SUM(judged_rows)", "SUM(load_rows)") }} FROM loads
    UNION ALL
    {{ figure(no_load, -1, "flagged", "COALESCE(SUM(flagged_rows * (1 - is_accepted)), 0)", 1 if verdict.counts_rows else "COALESCE(SUM(%s), 0)" % ("judged_rows" if verdict.model.ranking else "load_rows")) }} FROM loads
{% if verdict.limited %}
    UNION ALL
    SELECT
        load_id, band_rule, 'broken', 0, NULL, NULL,
        CASE band_rule {% for rule_id in verdict.limited %}WHEN {{ rule_id }} THEN rule_{{ rule_id }}_rows {% endfor %}END, load_rows, 0
    FROM loads
    JOIN bands ON band_figure = 'broken'
{% endif %}
{% if verdict.size %}
    {% set size, day = verdict.size, load.day(verdict.loads, "load_id") %}
    {% set weekday = sql.modulo(sql.whole(day) ~ " + 3", 7) if size.bands[1:] else 0 %}
    {# Growth is not expected to last for ever. #}
    {% set grown = "EXP(%s * %s)" % (sql.literal(size.growth), sql.least(["%s - %d" % (day, size.last_day), 90])) if size.growth else 1 %}
    UNION ALL
    {{ figure("load_id", size.id, "size", "load_rows", grown, weekday) }} FROM loads
{% endif %}
{% if verdict.rhythm %}
    UNION ALL
    {{ figure(no_load, verdict.rhythm.id, "age", "%s - %s" % (sql.days("CURRENT_DATE"), load.day(verdict.loads, "MAX(load_id)")), 1) }} FROM loads
{% endif %}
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
    banded.load_id, rule_id, figure, slot, value_text, value_number, part, whole, beside, usual, fewest, most,
    CASE
        WHEN is_accepted = 1 THEN 0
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
LEFT JOIN loads ON loads.load_id = banded.load_id
