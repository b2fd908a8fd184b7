{# PostgreSQL: whether this transaction is the only one that is changing the model. #}
SELECT pg_try_advisory_xact_lock(
    hashtext('sqlobod'),
    hashtext({{ sql.string(parts[-2]) if parts[1:] else "current_schema()" }} || '.' || {{ sql.string(parts[-1]) }})
)
