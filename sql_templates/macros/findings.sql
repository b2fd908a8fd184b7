{# The id of the finding with a line's `cause`. Up to three pairs of a name and a label always stand as three. #}
{% macro finding_id() -%}
    left(md5(CAST(to_json(list_sort(list_resize(
        list_transform(cause, lambda each: [lower(each.name), each.label]), greatest(len(cause), 3), [NULL, NULL]
    ))) AS VARCHAR)), 10)
{%- endmacro %}
