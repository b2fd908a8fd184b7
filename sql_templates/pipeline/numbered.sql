SELECT ROW_NUMBER() OVER () AS flagged_row, suspects.* FROM {{ suspects }} AS suspects
