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

{# Some engines fail on a product that is too large for a double. #}
{% macro broken(rule) -%}
    CASE WHEN {% for operand in (rule.result,) + rule.terms %}{{ " AND " if not loop.first }}ABS({{ _x(rule, operand) }}) < 1e100{% endfor %} THEN
            CASE SIGN(ABS({{ _x(rule, rule.result) }} - {{ _terms(rule) }}) - {{ _slack(rule) }}) WHEN 1 THEN 1 WHEN 0 THEN 0 WHEN -1 THEN 0 END
        END
{%- endmacro %}

{# Less the log of how likely this number is in its column. #}
{% macro _oddness(operand, x) -%}
    POWER((SIGN({{ x }}) * LN(1 + ABS({{ x }}) / {{ sql.literal(operand.small) }}) - {{ sql.literal(operand.mean) }}) / {{ sql.literal(operand.deviation) }}, 2) / 2
{%- endmacro %}

{# The log of how much likelier the number is than its solution to be the wrong one. It is far less
   usual or, in a sum, it is the solution with a slipped decimal point or sign. #}
{% macro _suspicion(rule, operand) -%}
    {%- set x, solved = _x(rule, operand), _solved(rule, operand) -%}
    {#- So much of a difference is common by luck. It takes more to clear a column that is known to be spoilt. #}
    {%- set lucky = 5 if rule.is_target_spoilt and operand.alias != rule.target.alias else 2 -%}
    {{ sql.greatest(["%s - %s - %d" % (_oddness(operand, x), _oddness(operand, solved), lucky), 0]) }}
    {%- if rule.signs %} + CASE WHEN {{ x }} <> 0 AND (
        {%- for factor in (-1, 10, 100, 1000) %}{{ " OR " if not loop.first }}ABS({{ x }} - {{ factor }} * {{ solved }}) < {{ _slack(rule) }} OR ABS({{ factor }} * {{ x }} - {{ solved }}) < {{ _slack(rule) }}{% endfor -%}
    ) THEN {{ sql.literal(rule.support) }} ELSE 0 END
    {%- endif %}
{%- endmacro %}

{% macro against(rule, feature, at) -%}
    {%- set operand = rule.operand(feature) -%}
    CASE {{ rule.flag }}
        WHEN 0 THEN {{ sql.literal(-rule.support) }}
        WHEN 1 THEN CASE WHEN {{ _can_mend(rule, feature) }} THEN {{ sql.least([_suspicion(rule, operand) if operand else 0, sql.literal(rule.support)]) }} END
    END
{%- endmacro %}

{# Solving a product for a term magnifies the result's rounding, unless the other terms are large. #}
{% macro expected_number(rule, feature, at) -%}
    {%- set operand = rule.operand(feature) -%}
    {%- if operand -%}
        {%- set solved = number.rounded(_solved(rule, operand), operand.per_unit) -%}
        {%- if feature == rule.target or rule.signs and rule.is_exact %}CASE WHEN {{ rule.flag }} = 1 THEN {{ solved }} END
        {%- elif not rule.signs and operand != rule.result and operand.per_unit and rule.result.per_unit -%}
    CASE WHEN {{ rule.flag }} = 1 THEN CASE WHEN ABS({{ _terms(rule, operand) }}) >= {{ sql.literal(operand.per_unit / rule.result.per_unit) }} THEN {{ solved }} END END
        {%- endif %}
    {%- endif %}
{%- endmacro %}

{# A sum is the surer witness, as it needs no rounding. The target may be blamed only for want of
   another, so its solution is no promise where that is itself far less usual than its number. #}
{% macro sureness(rule, feature, at) -%}
    {%- set sure, operand = 0.99 if rule.signs and rule.is_exact else 0.96, rule.operand(feature) -%}
    {%- if feature != rule.target %}{{ sure }}
    {%- else -%}
    CASE WHEN {{ rule.flag }} = 1 THEN CASE
        WHEN {{ _suspicion(rule, operand) }} > 0 THEN {{ sure }}
        WHEN {{ _oddness(operand, _solved(rule, operand)) }} - {{ _oddness(operand, feature.number) }} < 2 THEN {{ 0 if rule.is_target_spoilt is false else sure }}
        ELSE 0
    END END
    {%- endif %}
{%- endmacro %}
