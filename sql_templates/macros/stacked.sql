{# Rows in long form: one line for each row and combination, called `stacked`. It has the
   combination's `id`, and its values in slots 1 to 3. A pair's third value is NULL. #}
{% import "macros/values.sql" as value %}
{% set slots = [1, 2, 3] %}

{# The values, given the id of each slot's feature in `feature_N`. #}
{% macro values(model) %}
{% for slot in slots %}
    {% for part in ("text", "number") %}
        {{ value.pick("feature_%d" % slot, model.features_in(slot), part) }} AS value_{{ slot }}_{{ part }},
    {% endfor %}
{% endfor %}
{%- endmacro %}

{% macro join_cell(cells) -%}
    LEFT JOIN {{ cells }} AS own ON own.rule_id = 3 * stacked.id
        AND {{ _same("own", "value", 1) }}
        AND {{ _same("own", "first", 2) }}
        AND {{ _same("own", "second", 3) }}
{%- endmacro %}

{# The usual cell of each slot's context, as `context_N`. #}
{% macro join_contexts(cells) %}
{% for slot in slots %}
    {% set context, others = "context_%d" % slot, slots | reject("eq", slot) | list %}
    LEFT JOIN {{ cells }} AS {{ context }} ON {{ context }}.rule_id = 3 * stacked.id + {{ loop.index0 }} AND {{ context }}.is_usual = 1
        AND {{ _same(context, "first", others[0]) }}
        AND {{ _same(context, "second", others[1]) }}
{% endfor %}
{%- endmacro %}

{% macro _same(cells, name, slot) -%}
    {{ sql.same("%s.%s_text" % (cells, name), "value_%d_text" % slot, "''") }} AND {{ sql.same("%s.%s_number" % (cells, name), "value_%d_number" % slot, 0) }}
{%- endmacro %}
