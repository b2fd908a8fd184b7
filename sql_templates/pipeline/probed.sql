{# The stored groups that evidence.sql needs for some probes: their own, the usual ones of their
   contexts, and one that tells how common each of their values is. #}
{% macro keys(slots) -%}
    probe_rule = judged.rule_id
    {%- for slot in slots %}

    AND {{ sql.same("probe_%s_text" % slot, "judged.%s_text" % slot, "''") }} AND {{ sql.same("probe_%s_number" % slot, "judged.%s_number" % slot, 0) }}
    {%- endfor %}
{%- endmacro %}
{% set names = columns | join(", ") %}
WITH {{ sql.literal_table("probes", schema, probes) }}

SELECT {{ names }} FROM probes JOIN {{ groups }} AS judged ON {{ keys(["first", "second", "value"]) }}
UNION ALL
SELECT {{ names }}
FROM (SELECT DISTINCT probe_rule, probe_first_text, probe_first_number, probe_second_text, probe_second_number FROM probes) AS contexts
JOIN {{ groups }} AS judged ON {{ keys(["first", "second"]) }}
WHERE is_usual = 1
UNION ALL
SELECT {{ names }}
FROM (
    SELECT
        judged.*,
        ROW_NUMBER() OVER (PARTITION BY rule_id, value_text, {{ sql.partition_key("value_number") }} ORDER BY COALESCE(home_n, 0) DESC, n DESC) AS place
    FROM (SELECT DISTINCT probe_rule, probe_value_text, probe_value_number FROM probes) AS targets
    JOIN {{ groups }} AS judged ON {{ keys(["value"]) }}
) AS ranked
WHERE place = 1
