{# The judged groups that would be known without any one row, and without the `latest` counts.
   Only the rules `ids` lose any. #}
SELECT {% for name in columns %}judged.{{ name }}{{ ", " if not loop.last }}{% endfor %}

FROM {{ groups }} AS judged
{% if latest %}
LEFT JOIN {{ latest }} AS latest ON {{ sql.join_on([
    ("judged.rule_id", "latest.rule_id", "id"),
    ("judged.first_text", "latest.first_text", "text"), ("judged.first_number", "latest.first_number", "number"),
    ("judged.second_text", "latest.second_text", "text"), ("judged.second_number", "latest.second_number", "number"),
    ("judged.value_text", "latest.value_text", "text"), ("judged.value_number", "latest.value_number", "number"),
]) }}
{% endif %}
WHERE judged.n > {{ "COALESCE(latest.n * %s, 1)" % sql.literal(scale) if latest else 1 }}
    OR judged.rule_id NOT IN ({{ (ids or [-1]) | join(", ") }})
