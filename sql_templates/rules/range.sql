{% import "macros/numbers.sql" as number %}

{% macro broken(rule) -%}
    {%- set x = rule.target.number -%}
    CASE
    {%- if rule.allows_zero %} WHEN {{ x }} = 0 THEN 0{% endif %}
    {%- if rule.low is not none %} WHEN {{ x }} < {{ sql.literal(rule.low) }} THEN 1{% endif %}
    {%- if rule.high is not none %} WHEN {{ x }} > {{ sql.literal(rule.high) }} THEN 1{% endif %}
    {{- " WHEN %s IS NOT NULL THEN 0 END" % x }}
{%- endmacro %}

{# A number in another unit is mended if that brings it among the right ones. #}
{% macro expected_number(rule, feature, at) -%}
    {%- if rule.low_factor or rule.high_factor -%}
    CASE
        {%- for factor in (rule.low_factor, rule.high_factor) if factor %}
            {%- set mended = "%s * %s" % (feature.number, sql.literal(factor)) %}
            {%- set ends = (rule.least / factor, rule.greatest / factor) | sort %}
        WHEN {{ feature.number }} <> 0 AND {{ feature.number }} BETWEEN {{ sql.literal(ends[0]) }} AND {{ sql.literal(ends[1]) }}
            THEN {{ number.rounded(mended, 10.0 ** rule.decimals) }}
        {%- endfor %}
    END
    {%- endif %}
{%- endmacro %}
{% macro sureness(rule, feature, at) -%}
    {%- set mended = expected_number(rule, feature, at) -%}
    {{ "CASE WHEN %s IS NULL THEN 0 ELSE 0.97 END" % mended if mended else 0 }}
{%- endmacro %}
