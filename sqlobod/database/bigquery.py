"""BigQuery, through the client behind its SQLAlchemy dialect: only a job can be cancelled."""

import math
from collections.abc import Generator, Iterator
from contextlib import contextmanager
from itertools import islice
from typing import Any

import pyarrow as pa
from google.cloud import bigquery

from sqlobod.database.alchemy import AlchemyDatabase, tables_of
from sqlobod.database.base import BATCH_ROWS, LABEL
from sqlobod.database.columns import Column
from sqlobod.database.dialect import dialect
from sqlobod.database.literals import in_runs, tuples
from sqlobod.database.watch import seconds_left
from sqlobod.errors import SqlobodError

# The API still gives these types their old names.
TYPE_NAMES = {"INTEGER": "INT64", "FLOAT": "FLOAT64", "BOOLEAN": "BOOL", "RECORD": "STRUCT"}


class BigQueryDatabase(AlchemyDatabase):
    _job: Any = None
    _bytes_left: int | None = None

    @property
    def _client(self) -> Any:
        return self._driver._client  # as sqlalchemy-bigquery itself reaches it

    def _prepare(self) -> None:
        defaults = self._client.default_query_job_config or bigquery.QueryJobConfig()
        self._labels = defaults.labels | {"tool": LABEL}
        self._own_cap = defaults.maximum_bytes_billed
        if home := defaults.default_dataset:
            self.dialect = dialect("bigquery", (home.project, home.dataset_id))

    def cap_bytes(self, most: int) -> None:
        self._bytes_left = most

    def estimate(self, query: str) -> int | None:
        return int(self._rehearse(query).total_bytes_processed or 0)

    def execute(self, statement: str) -> None:
        with self._answer(statement):
            pass

    def fetch(self, query: str) -> list[tuple[Any, ...]]:
        with self._answer(query) as rows:
            return [row.values() for row in rows]

    def stream(self, query: str) -> Generator[pa.Table]:
        with self._answer(query) as rows:
            values = (row.values() for row in rows)
            batches = iter(lambda: list(islice(values, BATCH_ROWS)), [])
            yield from tables_of([field.name for field in rows.schema], batches)

    def arrow(self, query: str) -> pa.Table:
        return pa.concat_tables(self.stream(query), promote_options="permissive")

    def append(self, table: str, rows: pa.Table) -> None:
        """What does not fit one INSERT goes up as a load job, which is not billed."""
        if len(list(islice(in_runs(tuples(rows), self.dialect.sql.max_literals), 2))) < 2:
            super().append(table, rows)
            return
        target = self._rehearse(self.render("statements/all_rows", source=table))
        names = [field.name for field in target.schema]
        records = [dict(zip(names, map(_in_json, row), strict=True)) for row in tuples(rows)]
        config = bigquery.LoadJobConfig(
            schema=target.schema, write_disposition="WRITE_APPEND", labels=self._labels
        )
        with self.running(f"-- Adding {rows.num_rows:,} rows to {table}"):
            self._job = self._client.load_table_from_json(
                records, target.referenced_tables[0], job_config=config
            )
            self._job.result()

    def describe(self, source: str) -> list[Column]:
        fields = self._rehearse(self.render("statements/all_rows", source=source)).schema
        return [Column.of(field.name, _type_of(field), self.dialect.sql.kinds) for field in fields]

    def column_names(self, source: str) -> list[str]:
        return [column.name for column in self.describe(source)]

    def exists(self, *name: str) -> bool:
        try:
            self.describe(self.dialect.quote(*name))
        except SqlobodError as error:
            # A table that demands a filter on its partitions refuses even this.
            return "without a filter" in str(error)
        return True

    def cancel(self) -> None:
        if self._job:
            self._client.cancel_job(self._job.job_id, self._job.project, self._job.location)

    def _rehearse(self, query: str) -> Any:
        """A dry run, which is free."""
        with self.running(query):
            return self._client.query(query, bigquery.QueryJobConfig(dry_run=True))

    @contextmanager
    def _answer(self, statement: str) -> Iterator[Any]:
        config = bigquery.QueryJobConfig(labels=self._labels)
        if self._bytes_left is not None:  # 0 would mean no cap
            config.maximum_bytes_billed = max(min(self._bytes_left, self._own_cap or math.inf), 1)
        if (seconds := seconds_left()) is not None:  # it holds even if this process is killed
            config.job_timeout_ms = math.ceil(1000 * seconds)
        with self.running(statement):
            self._job = self._client.query(statement, config)
            rows = self._job.result(job_retry=None)  # a retried job would escape the cancel
            if self._bytes_left is not None:
                self._bytes_left -= self._job.total_bytes_billed or 0
            yield rows


def _type_of(field: Any) -> str:
    name = TYPE_NAMES.get(field.field_type, str(field.field_type))
    return f"ARRAY<{name}>" if field.mode == "REPEATED" else name


def _in_json(value: object) -> object:
    return value if value is None or isinstance(value, bool) else str(value)
