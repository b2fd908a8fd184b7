{# Whether one of `rulings` on the load column covers the load whose `first` value this is. #}
{% from "rules/decided.sql" import holds %}
{% for ruling in rulings if (ruling.matches[feature].low is not none) == feature.ordered %}
    {{ "OR " if not loop.first }}{{ holds(ruling.matches[feature], first, first if feature.ordered else none, first) }}
    {%- if ruling.last_day is not none %} AND {{ sql.days("CURRENT_DATE") }} <= {{ ruling.last_day }}{% endif %}

{% else %}
1 = 0
{% endfor %}
