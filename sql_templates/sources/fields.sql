(SELECT UNNEST({{ struct }}) FROM {{ relation }} AS stored)
