-- {{ stamp }} for {{ sql.title }}. Export again rather than edit.
{% if sql.export_tuning and part != "checked" %}
{{ "{{" }} config(pre_hook="{{ sql.tune(sql.export_tuning) }}") {{ "}}" }}
{% endif %}
{% if sql.dbt_cells_config and part == "cells" %}
{{ "{{" }} config({{ sql.dbt_cells_config }}) {{ "}}" }}
{% endif %}
{% if part == "baseline" %}
-- The counts of the training rows. They are made once, and again only under
--   dbt build --vars '{sqlobod_recount: true}'
-- A model with other combinations or bins has another alias, and so new counts.
{{ "{{" }} config(
    materialized='incremental',
    full_refresh=var('sqlobod_recount', false),
    alias='{{ name[:34] }}_baseline_{{ "%08x" % model.layout }}'
) {{ "}}" }}

{{ "{% if is_incremental() %}" }}
SELECT * FROM {{ "{{ this }}" }} WHERE 1 = 0
{{ "{% else %}" }}
{{ query }}
{{ "{% endif %}" }}
{% else %}
    {% if part == "checked" %}
{{ "{{" }} config(materialized='ephemeral') {{ "}}" }}
    {% else %}
-- The alias keeps it apart from the table that `sqlobod fit` left.
{{ "{{" }} config(materialized='table', alias='{{ name[:38] }}_dbt_{{ part }}') {{ "}}" }}
    {% endif %}

{{ query }}
{% endif %}
