{# 1 for a group that lies wholly within a decision, and else 0. `covers` has a rule's id, and the
   Match of each of its slots that the decision names. #}
{% import "rules/decided.sql" as decided %}
COALESCE(
{% for some in covers | batch(100) %}
            CASE
    {% for rule_id, matches in some %}
                WHEN rule_id = {{ rule_id }}
        {%- for match, text, lowest, highest in matches %} AND {{ decided.holds(match, text, lowest, highest) }}{% endfor %} THEN 1
    {% endfor %}
            END,
{% endfor %}
            0
        )
