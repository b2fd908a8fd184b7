{# The table of violations: one line for each wrong cell, in words. It is made in DuckDB, so its
   texts, and the ids that come from them, are the same whatever engine found the rows. #}
{% from "macros/findings.sql" import finding_id %}
{% import "macros/readable.sql" as readable %}
{% macro label(feature) -%}
    {%- if feature.binned %}COALESCE({{ feature.text }}, [{% for each in bin_labels(feature) %}{{ sql.string(each) }}, {% endfor %}][CAST({{ feature.observed_number }} AS INTEGER) + 1])
    {%- else %}{{ readable.value(feature) }}{% endif %}
{%- endmacro %}
WITH worded AS (
    SELECT
        flagged_row,
    {% for name in keys %}
        {{ name }},
    {% endfor %}
        rule_id, blamed.place, blamed.score, kind, is_decided,
        {# A ranking names its findings, and the few columns that tell each. #}
        {{ "row_finding AS finding_id, row_named AS named" if is_ranked else "CAST([] AS VARCHAR[]) AS named" }},
        CASE blamed.place
    {% for place, feature in features.items() %}
            WHEN {{ place }} THEN {{ sql.string(feature.name) }}
    {% endfor %}
            WHEN -1 THEN ''
        END AS column_name,
        CASE blamed.place
    {% for place, feature in features.items() %}
            WHEN {{ place }} THEN COALESCE({{ feature.typed ~ ", " if feature.column.typed_as }}{{ readable.value(feature) }})
    {% endfor %}
            WHEN -1 THEN ''
        END AS value,
        COALESCE(expected_text, spellings.typed, {{ readable.number_of(features, "blamed.place", "expected_number") }}) AS expected,
        expected_text, expected_number,
        {# The finding's columns, each with its label and whether that is a text. #}
        CASE rule_id
    {% for rule in rules %}
            WHEN {{ rule.id }} THEN [
        {% for feature in rule.cause %}
                {'name': {{ sql.string(feature.name) }}, 'label': {{ label(feature) }}, 'is_text': {{ feature.text }} IS NOT NULL},
        {% endfor %}
            ]
    {% endfor %}
            WHEN -1 THEN [{'name': '', 'label': '', 'is_text': false}]
        END AS cause,
        n, total, usual_n, usual_text, usual_number, usual_low, usual_high
    FROM {{ blamed }} AS blamed
    JOIN {{ rows }} AS flagged USING (flagged_row)
    LEFT JOIN {{ spellings }} AS spellings ON spellings.place = blamed.place AND spellings.number = expected_number
)

SELECT
    worded.*,
{% if not is_ranked %}
    {{ finding_id() }} AS finding_id
{% endif %}
FROM worded
