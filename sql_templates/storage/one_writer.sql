{# PostgreSQL: a writer whose snapshot is older than the last fit repeats a revision, and fails. #}
CREATE UNIQUE INDEX ON {{ table }} (revision)
