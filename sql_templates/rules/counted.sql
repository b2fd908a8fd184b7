{# Over rule.sql, for a rule that counts groups and judges them. `judge` must be written.

   A table of counts has a line for each group: `rule_id`, the context in the slots `first` and
   `second`, the target in `value` (each slot is a _text and a _number), and `n`. For a target on a
   grid, `lowest` and `highest` are the group's exact numbers. #}

{# A SELECT over the counts of these rules, which `fit` and `judge` both read. Empty for the counts. #}
{% macro describe(rules, counts) %}{% endmacro %}

{# A SELECT of the same groups, whose select list is `judged` of macros/groups.sql. #}
{% macro judge(rules, described) %}{% endmacro %}

{# For a rule that `has_plain_contexts`: the same for a SELECT of counts in contexts with one value,
   which has `value_n` too. Its `describe` then gets lines that each stand for `plain` of those. #}
{% macro plain(rule, counts) %}{% endmacro %}

{# A group that was never seen has the score that its context keeps for such. #}
{% macro score(rule, at) %}COALESCE({{ at.own }}.score, {{ at.context }}.new_score){% endmacro %}

{% macro expected_text(rule, feature, at) %}{{ at.context ~ ".usual_text" if feature == rule.target and feature.is_exact }}{% endmacro %}
{% macro expected_number(rule, feature, at) %}{{ at.context ~ ".usual_number" if feature == rule.target and feature.is_exact }}{% endmacro %}
{% macro sureness(rule, feature, at) %}COALESCE({{ at.own }}.sureness, {{ at.context }}.sureness){% endmacro %}
