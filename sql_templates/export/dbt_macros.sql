{# Here [% %] and [[ ]] are dbt's Jinja, and the braces are ours. #}
{% macro for_dbt() %}{{ caller() | replace("[%", "{%") | replace("%]", "%}") | replace("[[", "{{") | replace("]]", "}}") }}{% endmacro %}
{{ "{#" }} {{ stamp }} for {{ sql.title }}. Export again rather than edit. {{ "#}" }}
{% call for_dbt() %}

[% test sqlobod_{{ name }}(model, cells=none) %]
{% endcall %}
{% if newest %}
    {{ "{% set this = model %}" }}
    {{ "{% set model -%}" }}
    (SELECT * FROM {{ "{{ this }}" }} WHERE {{ newest }}) AS newest_load
    {{ "{%- endset %}" }}
{% endif %}
{% call for_dbt() %}
    [[ sqlobod_{{ name }}_check(model{{ ", 'SELECT * FROM ' ~ cells if cells else sqlobod_%s_fitted(none)" % name if model.counted }}) ]]
[% endtest %]

[% macro sqlobod_{{ name }}_check(rows{{ ", cells" if model.counted }}) %]
    {% if sql.export_tuning %}
[% call statement('sqlobod_tuning') %]{{ sql.tune(sql.export_tuning) }}[% endcall %]
    {% endif %}
{% endcall %}
{{ queries.check }}
{{ "{% endmacro %}" }}
{% if model.counted %}

{{ "{#" }} The table that `sqlobod fit` left for this model, if it is in this database. {{ "#}" }}
{{ "{%" }} macro sqlobod_{{ name }}_stored(source) {{ "%}" }}
    {{ "{%" }} set name, schemas = {{ stored | tojson }}, {{ schemas | tojson if schemas else "[source and source.schema, target.schema, %r]" % sql.default_schema }} {{ "%}" }}
    {% call for_dbt() %}
    [% for schema in schemas if execute and schema %]
        [% set table = adapter.get_relation(target.database, schema, name) %]
        [% if table and run_query("SELECT MIN(layout) FROM " ~ table)[0][0] == {{ model.layout }} %][[ return(table) ]][% endif %]
    [% endfor %]
    [[ return(none) ]]
[% endmacro %]

    {% endcall %}
{{ "{#" }} A query for the judged counts: of the fit, of the baseline, or else of the training rows. {{ "#}" }}
    {% call for_dbt() %}
[% macro sqlobod_{{ name }}_fitted(source) %]
    [% set stored = sqlobod_{{ name }}_stored(source) %]
    [% set baseline = execute and adapter.get_relation(target.database, target.schema, '{{ baseline }}') %]
    [% if stored %]
        SELECT * FROM [[ stored ]]
    [% elif baseline %]
        [[ sqlobod_{{ name }}_cells(baseline) ]]
    [% elif source %]
        WITH sqlobod_baseline AS ([[ sqlobod_{{ name }}_counts(source) ]])
        SELECT * FROM ([[ sqlobod_{{ name }}_cells('sqlobod_baseline') ]]) AS judged
    [% elif execute %]
        [[ exceptions.raise_compiler_error("The counts of {{ name }} are not here. Give the test cells: ref('{{ name }}_cells').") ]]
    [% endif %]
[% endmacro %]

[% macro sqlobod_{{ name }}_counts(rows) %]
    {% endcall %}
{{ queries.counts }}
{{ "{% endmacro %}" }}

{{ "{%" }} macro sqlobod_{{ name }}_cells(counts) {{ "%}" }}
{{ queries.cells }}
{{ "{% endmacro %}" }}
{% endif %}
