{# The flagged rows to draw: the worst `most`, and about as many spread evenly over the others. #}
SELECT row_place, COLUMNS('^x_\d+$'), path_length
FROM {{ flagged }}
WINDOW worst AS (ORDER BY path_length, row_place, {% for _ in forest.spreads %}x_{{ loop.index0 }}{{ ", " if not loop.last }}{% endfor %})
QUALIFY ROW_NUMBER() OVER worst <= {{ most }} OR ROW_NUMBER() OVER worst % GREATEST(COUNT(*) OVER () // {{ most }}, 1) = 0
ORDER BY ALL
