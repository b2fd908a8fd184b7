{# Judged groups as NAME_cells keeps them. An export tells by `layout` whether they are its own. #}
SELECT {{ columns | join(", ") }}, {{ sql.whole(layout) }} AS layout
FROM {{ groups }} AS judged
