{# The SQL of every kind of rule. A kind's template overrides what it needs.

   These macros are expressions over one row. It has each feature's parts and the rule's
   observations, and `at` names its judged groups (see Lookups in rules/seam.py).
   `feature` is one of the rule's suspects. #}

{# From 0 to 1. The row breaks the rule when this is above the model's cut, and NULL is "cannot say". #}
{% macro score(rule, at) %}{% endmacro %}

{# The log of how much likelier this row is if the feature's value is wrong than if it is right. It is
   below 0 where the rule speaks for the value, and NULL where no other value would mend the row. #}
{% macro against(rule, feature, at) %}0{% endmacro %}

{# The value that the cell should have, as a text or a number, and the chance that this is right.
   It is a promise: leave both empty, or NULL, unless the rule decides the column. #}
{% macro expected_text(rule, feature, at) %}{% endmacro %}
{% macro expected_number(rule, feature, at) %}{% endmacro %}
{% macro sureness(rule, feature, at) %}0.9{% endmacro %}

{# For observations that one expression cannot give: a SELECT of the table `earlier`, which has the
   features' parts, with more columns. #}
{% macro stage(rule, earlier) %}{% endmacro %}

{# The kind of the finding, as a text. #}
{% macro finding(rule, feature, at) %}{{ sql.string(rule.finding) }}{% endmacro %}
