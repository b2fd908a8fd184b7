-- {{ stamp }} for {{ sql.title }}. Export again rather than edit.
{% if sql.export_tuning %}
{{ "{{" }} config(pre_hook="{{ sql.tune(sql.export_tuning) }}") {{ "}}" }}
{% endif %}
{% if sql.dbt_cells_config and part == "cells" %}
{{ "{{" }} config({{ sql.dbt_cells_config }}) {{ "}}" }}
{% endif %}
{% if part == "baseline" %}
-- The counts of the training rows: those of the fit, if they are here. They are counted again only under
--   dbt build --vars '{sqlobod_recount: true}'
-- A model with other rules or bins has another alias, and so new counts.
{{ "{{" }} config(materialized='incremental', full_refresh=var('sqlobod_recount', false), alias='{{ baseline }}') {{ "}}" }}
{{ "{%" }} set rows = {{ upstream }} {{ "%}" }}
{{ "{%" }} set stored = not var('sqlobod_recount', false) and sqlobod_{{ name }}_stored(rows) {{ "%}" }}

{{ "{% if is_incremental() %}" }}
SELECT * FROM {{ "{{ this }}" }} WHERE 1 = 0
{{ "{% elif stored %}" }}
SELECT {{ columns | join(", ") }} FROM {{ "{{ stored }}" }}
{{ "{% else %}" }}
{{ "{{" }} sqlobod_{{ name }}_counts(rows) {{ "}}" }}
{{ "{% endif %}" }}
{% else %}
-- The alias keeps it apart from the table that `sqlobod fit` left.
{{ "{{" }} config(materialized='table', alias='{{ name[:38] }}_dbt_{{ part }}') {{ "}}" }}
    {% if part == "cells" %}

{{ "{{" }} sqlobod_{{ name }}_cells(ref('{{ name }}_baseline')) {{ "}}" }}
    {% else %}
{{ "{%" }} set cells = ref('{{ name }}_cells') {{ "%}" }}

{{ query }}
    {% endif %}
{% endif %}
