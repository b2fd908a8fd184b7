{# One pass over the source, for all the rules that share these features. #}
{% set is_small = scan.groups <= sql.scan_cells %}
WITH {{ observed }}

SELECT
    {{ scan.parts | join(", ") }},
{% for feature in scan.on_grids %}
    {{ feature.alias }}__lowest, {{ feature.alias }}__highest,
{% endfor %}
{% if fingerprinted %}
    {{ sql.fingerprint(scan.parts) }} AS fingerprint,
{% endif %}
    n
FROM (
    SELECT
    {% for name, kind in scan.parts.items() %}
        {{ sql.ungrouped(name) if kind == "text" and is_small else name }},
    {% endfor %}
    {% for feature in scan.on_grids %}
        MIN({{ feature.number }}) AS {{ feature.alias }}__lowest, MAX({{ feature.number }}) AS {{ feature.alias }}__highest,
    {% endfor %}
        COUNT(*) AS n
    FROM observed
    GROUP BY {% for name, kind in scan.parts.items() %}{{ sql.grouped(name) if kind == "text" and is_small else name }}{{ ", " if not loop.last }}{% endfor %}

) AS counted
