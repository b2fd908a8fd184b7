{# A row is mended by changing one operand. The formula is solved for each in turn: an operand is
   suspect only if its solution is a number that the column could hold. #}
{% import "macros/numbers.sql" as number %}

{% macro _x(rule, operand) %}{{ rule.feature(operand).number }}{% endmacro %}

{% macro _factor(rule) -%}
    {%- if rule.ratios -%}
        {%- set category = rule.features[0] -%}
    CASE
        {%- for ratio in rule.ratios %} WHEN {{
            "%s = %s" % (category.number, sql.literal(ratio.number)) if ratio.text is none else "%s = %s" % (category.text, sql.string(ratio.text))
        }} THEN {{ sql.literal(ratio.factor) }}{% endfor %} END
    {%- else %}{{ sql.literal(rule.factor) }}{% endif %}
{%- endmacro %}

{# The right side of the formula, or what is left of it `without` one term. #}
{% macro _terms(rule, without=none) -%}
    {%- if rule.signs -%}
    (0{% for term in rule.terms %}{{ " %s %s" % ("+" if rule.signs[loop.index0] > 0 else "-", _x(rule, term)) if term != without }}{% endfor %})
    {%- else -%}
    ({{ _factor(rule) }}{% for term in rule.terms if term != without %} * {{ _x(rule, term) }}{% endfor %})
    {%- endif %}
{%- endmacro %}

{% macro _slack(rule) -%}
    ({{ sql.literal(rule.slack.fixed) }} + {{ sql.literal(rule.slack.of_result) }} * ABS({{ _x(rule, rule.result) }})
    {%- for share in rule.slack.of_terms %}
        {{- " + %s * ABS(%s)" % (sql.literal(share), _x(rule, rule.terms[loop.index0])) if share }}
    {%- endfor %})
{%- endmacro %}

{% macro _solved(rule, operand) -%}
    {%- set result, others = _x(rule, rule.result), _terms(rule, operand) -%}
    {%- if operand == rule.result %}{{ others }}
    {%- elif rule.signs %}({{ rule.signs[rule.terms.index(operand)] }} * ({{ result }} - {{ others }}))
    {%- else %}({{ result }} / NULLIF({{ others }}, 0)){% endif %}
{%- endmacro %}

{% macro _can_mend(rule, feature) -%}
    {%- set operand, result = rule.operand(feature), _x(rule, rule.result) -%}
    {%- if operand is none -%}
        {%- for factor in rule.ratios | map(attribute="factor") | unique -%}
    {{ " OR " if not loop.first }}ABS({{ result }} - {{ sql.literal(factor) }} * {{ _x(rule, rule.terms[0]) }}) <= {{ _slack(rule) }}
        {%- endfor %}
    {%- elif operand == rule.result and feature == rule.target %}1 = 1
    {%- else -%}
        {%- set solved, room = _solved(rule, operand), (operand.greatest - operand.least) / 2 -%}
    {{ solved }} BETWEEN {{ sql.literal([operand.least - room, 0.0] | max if operand.least >= 0 else operand.least - room) }} AND {{ sql.literal(operand.greatest + room) }}
        {%- if operand != rule.result and not rule.signs and operand.per_unit and feature != rule.target %}
            AND ABS({{ result }} - {{ _terms(rule, operand) }} * {{ number.rounded(solved, operand.per_unit) }}) <= {{ _slack(rule) }}
        {%- endif %}
    {%- endif %}
{%- endmacro %}

{% macro broken(rule) -%}
    CASE SIGN(ABS({{ _x(rule, rule.result) }} - {{ _terms(rule) }}) - {{ _slack(rule) }}) WHEN 1 THEN 1 WHEN 0 THEN 0 WHEN -1 THEN 0 END
{%- endmacro %}

{# A number beyond all those of the rows that obey is likelier to be the wrong one. #}
{% macro against(rule, feature, at) -%}
    {%- set operand = rule.operand(feature) -%}
    CASE
        WHEN {{ rule.flag }} = 0 THEN {{ sql.literal(-rule.support) }}
        WHEN {{ _can_mend(rule, feature) }} THEN
        {%- if operand %} CASE WHEN {{ feature.number }} BETWEEN {{ sql.literal(operand.least) }} AND {{ sql.literal(operand.greatest) }} THEN 0 ELSE 2 END
        {%- else %} 0{% endif %}
    END
{%- endmacro %}

{# Solving a product for a term magnifies the result's rounding, unless the other terms are large. #}
{% macro expected_number(rule, feature, at) -%}
    {%- set operand = rule.operand(feature) -%}
    {%- if operand -%}
        {%- set solved = number.rounded(_solved(rule, operand), operand.per_unit) -%}
        {%- if feature == rule.target or rule.signs and rule.is_exact %}{{ solved }}
        {%- elif not rule.signs and operand != rule.result and operand.per_unit and rule.result.per_unit -%}
    CASE WHEN ABS({{ _terms(rule, operand) }}) >= {{ sql.literal(operand.per_unit / rule.result.per_unit) }} THEN {{ solved }} END
        {%- endif %}
    {%- endif %}
{%- endmacro %}

{# A sum is the surer witness: it needs no rounding. #}
{% macro sureness(rule, feature, at) %}{{ 0.99 if rule.signs and rule.is_exact else 0.95 }}{% endmacro %}
