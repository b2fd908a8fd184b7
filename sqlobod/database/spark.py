"""A SparkSession. The rows stay on the executors: only counts and findings reach the driver."""

from collections.abc import Generator
from contextlib import AbstractContextManager, ExitStack, nullcontext
from typing import Any
from uuid import uuid4

import pyarrow as pa

from sqlobod.database.base import BATCH_ROWS, Database
from sqlobod.database.columns import Column
from sqlobod.database.dialect import dialect


class SparkDatabase(Database):
    driver_errors = (Exception,)  # PySpark's, Py4J's and gRPC's have nothing narrower in common

    def __init__(self, spark: Any) -> None:
        self.spark = spark
        self.dialect = dialect("spark")
        self.address = f"spark {id(spark)}"
        self._tag = f"sqlobod-{uuid4().hex}"  # on our jobs, so that a cancel spares the caller's
        self._opened = ExitStack()
        if ".connect." in type(spark).__module__:
            spark.addTag(self._tag)
            self._opened.callback(spark.removeTag, self._tag)
            self._stop = spark.interruptTag
        else:  # Here `interruptTag` would see only the tags of the thread that calls it.
            spark.sparkContext.addJobTag(self._tag)
            self._opened.callback(spark.sparkContext.removeJobTag, self._tag)
            self._stop = spark.sparkContext.cancelJobsWithTag

    def execute(self, statement: str) -> None:
        with self.running(statement):
            self.spark.sql(statement)

    def fetch(self, query: str) -> list[tuple[Any, ...]]:
        with self.running(query):
            return [tuple(row) for row in self.spark.sql(query).collect()]

    def stream(self, query: str) -> Generator[pa.Table]:
        with self.running(query):
            rows = self.spark.sql(query).toArrow()
        yield rows.schema.empty_table()
        for start in range(0, rows.num_rows, BATCH_ROWS):
            yield rows.slice(start, BATCH_ROWS)

    def append(self, table: str, rows: pa.Table) -> None:
        if rows.num_rows:
            with self.running(f"-- Adding {rows.num_rows:,} rows to {table}"):
                self.spark.createDataFrame(rows).coalesce(1).write.insertInto(table)

    def describe(self, source: str) -> list[Column]:
        query = self.render("statements/all_rows", source=source)
        with self.running(query):
            types = self.spark.sql(query).dtypes
        return [Column.of(name, type_name, self.dialect.sql.kinds) for name, type_name in types]

    def transaction(self, writes: bool = False) -> AbstractContextManager[None]:
        return nullcontext()

    def exists(self, *name: str) -> bool:
        table = self.dialect.quote(*name)
        with self.running(f"-- Is there a table {table}?"):
            return bool(self.spark.catalog.tableExists(table))

    def table_names(self) -> list[str]:
        return [name for _, name, _ in self.fetch(self.dialect.sql.table_names())]

    def default_schema(self) -> str | None:
        return str(self.spark.catalog.currentDatabase())

    def tables_in(self, schema: str | None) -> list[str]:
        if schema and not self.spark.catalog.databaseExists(schema):
            return []
        place = f" IN {self.dialect.quote(*schema.split('.'))}" if schema else ""
        tables = self.fetch(f"{self.dialect.sql.table_names()}{place}")
        return [name for _, name, is_temporary in tables if not (schema and is_temporary)]

    def allows_temporary(self, table: str) -> bool:
        return False

    def cancel(self) -> None:
        self._stop(self._tag)

    def close(self) -> None:
        self._opened.close()
