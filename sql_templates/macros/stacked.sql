{# Rows in long form: one line for each row and combination, called `stacked`. It has the
   combination's `id`, and its values in slots 1 to 3. A pair's third value is NULL. #}
{% import "macros/values.sql" as value %}
{% import "macros/unseen.sql" as unseen %}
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
    LEFT JOIN {{ cells }} AS own ON {{ _on("own", "3 * stacked.id", {"value": 1, "first": 2, "second": 3}) }}
{%- endmacro %}

{# The usual cell of each slot's context, as `context_N`. #}
{% macro join_contexts(cells, unseen_only=false) %}
{% for slot in slots %}
    {% set context, others = "context_%d" % slot, slots | reject("eq", slot) | list %}
    {% set rule_id = "3 * stacked.id + %d" % loop.index0 %}
    LEFT JOIN {{ cells }} AS {{ context }} ON {{ context }}.is_usual = 1
        AND {{ _on(context, unseen.if_unseen("own", rule_id) if unseen_only else rule_id, {"first": others[0], "second": others[1]}) }}
{% endfor %}
{%- endmacro %}

{% macro _on(cells, rule_id, slot_of) -%}
    {%- set keys = [(rule_id, cells ~ ".rule_id", "id")] -%}
    {%- for name, slot in slot_of.items() %}{% for part in ("text", "number") -%}
        {{ keys.append(("value_%d_%s" % (slot, part), "%s.%s_%s" % (cells, name, part), part)) or "" }}
    {%- endfor %}{% endfor -%}
    {{ sql.join_on(keys) }}
{%- endmacro %}
