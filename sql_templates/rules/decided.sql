{# Whether the value in `text`, or all the numbers from `lowest` to `highest`, are those of a Match. #}
{% macro holds(match, text, lowest, highest) -%}
    {%- if match.low is not none and match.low == match.high and lowest == highest %}{{ lowest }} = {{ sql.literal(match.low) }}
    {%- elif match.low is not none %}{{ lowest }} >= {{ sql.literal(match.low) }} AND {{ highest }} <= {{ sql.literal(match.high) }}
    {%- elif match.text is not none %}{{ text }} = {{ sql.string(match.text) }}
    {%- else %}{{ text }} IS NULL{{ " AND %s IS NULL" % lowest if lowest }}{% endif %}
{%- endmacro %}

{# A view outlasts a day, so it is SQL that tests the expiry. #}
{% macro covers(ruling) -%}
    {%- for feature, match in ruling.matches.items() %}
        {%- set number = feature.number if feature.ordered else none %}
        {{- holds(match, feature.text, number, number) }}{{ " AND " if not loop.last }}
    {%- endfor %}
    {%- if ruling.last_day is not none %} AND {{ sql.days("CURRENT_DATE") }} <= {{ ruling.last_day }}{% endif %}
{%- endmacro %}

{# 1 in a row that one of the rulings covers, and else 0. Trino takes no longer CASE than these. #}
{% macro any_covers(rulings) -%}
    COALESCE(
    {% for some in rulings | batch(100) %}
            CASE
        {% for ruling in some %}
                WHEN {{ covers(ruling) }} THEN 1
        {% endfor %}
            END,
    {% endfor %}
            0
        )
{%- endmacro %}

{% macro broken(rule) %}{{ any_covers(rule.rulings) }}{% endmacro %}

{# The owner's right value: the `part` of its Match, which is "text" or "low". #}
{% macro _expected(rule, part) -%}
    {%- for ruling in rule.rulings if ruling.expected and ruling.expected[part] is not none -%}
        {{ "CASE" if loop.first }} WHEN {{ covers(ruling) }} THEN {{ sql.literal(ruling.expected[part]) }}{{ " END" if loop.last }}
    {%- endfor %}
{%- endmacro %}
{% macro expected_text(rule, feature, at) %}{{ _expected(rule, "text") }}{% endmacro %}
{% macro expected_number(rule, feature, at) %}{{ _expected(rule, "low") }}{% endmacro %}

{# Above any chance, since the owner's word outranks even a rule that is certain. #}
{% macro sureness(rule, feature, at) %}2{% endmacro %}
