{# Part of labels.sql: from `observed` to `tested`, with joins of its own for each counted rule. #}
{% macro join(test, lookup) -%}
    LEFT JOIN (
        SELECT * FROM {{ groups }} AS judged_groups
        {# A constant would take the place of the key that spares the lookup. #}
        WHERE {{ "is_usual = 1" if lookup.is_context and sql.joins_by_index else "rule_id = %d" % test.rule.id ~ (" AND is_usual = 1" if lookup.is_context) }}
        {# An index is used only up to the first of its columns that the join leaves open. #}
        {% for name in lookup.absent if sql.joins_by_index %}
            AND {{ name }} IS NULL
        {% endfor %}
    ) AS {{ lookup.alias }} ON {{ sql.join_on(lookup.keys) }}
{%- endmacro %}
{% set steps = tests.counted | batch(sql.max_joins // 2) | list %}
{% for some in steps %}
joined_{{ loop.index }} AS (
    SELECT
        earlier.*,
    {% for test in some %}
        -- {{ test.note }}
        {{ test.score }} AS {{ test.name }}{{ "," if not loop.last }}
    {% endfor %}
    FROM {{ "observed" if loop.first else "joined_%d" % loop.index0 }} AS earlier
    {% for test in some %}
    -- {{ test.note }}
        {% for lookup in test.lookups %}
    {{ join(test, lookup) }}
        {% endfor %}
    {% endfor %}
    {% if sql.fence() %}
    {{ sql.fence() }}
    {% endif %}
),

{% endfor %}
tested AS (
    SELECT
        earlier.*{{ "," if tests.conditions }}
    {% for test in tests.conditions %}
        {{ test.score }} AS {{ test.name }}{{ "," if not loop.last }}
    {% endfor %}
    FROM {{ "joined_%d" % steps | length if steps else "observed" }} AS earlier
),
