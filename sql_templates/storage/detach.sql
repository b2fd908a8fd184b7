{# PostgreSQL: a view that reads no table, but keeps its columns, its grants and the views on it. #}
CREATE OR REPLACE VIEW {{ view }} AS SELECT (CAST(NULL AS {{ view }})).*
