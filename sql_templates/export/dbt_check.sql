{# dbt skips what is downstream of a model only for a test that refers to nothing else. #}
-- {{ stamp }}. Export again rather than edit.
{% raw %}
{{ config(fail_calc='CASE WHEN COUNT(*) > MAX(rows_allowed) THEN COUNT(*) ELSE 0 END') }}
{% endraw %}
{{ "{%" }} set this = {{ upstream }} {{ "%}" }}
{% if where %}
{{ "{% set rows -%}" }}
(
SELECT * FROM {{ "{{ this }}" }} WHERE
{{ where }}
) AS checked_rows
{{ "{%- endset %}" }}
{% endif %}

{{ "{{" }} sqlobod_{{ name }}_check({{ "rows" if where else "this" }}{{ ", sqlobod_%s_fitted(this)" % name if model.counted }}) {{ "}}" }}
