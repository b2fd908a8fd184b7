{# Steps as one query. #}
WITH {% for name, query in steps.items() %}{{ name }} AS (
{{ query }}
){{ ",\n" if not loop.last }}
{% endfor %}

{{ last }}
