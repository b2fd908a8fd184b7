"""What the parts of the speed benchmark share: open tables, and the times taken so far."""

import shutil
import time
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from uuid import uuid4

import duckdb
import sqlalchemy as sa
import tables
from speed_tables import TABLES, stored

IN_POSTGRESQL = {"bank": 0.2, "visits": 1, "flights": 1}  # the share of each table's rows


def race(jobs, runs):
    """The best time of each job. They take turns, so that a busy spell slows them alike."""
    times = {name: [] for name in jobs}
    for _ in range(runs):
        for name, job in jobs.items():
            start = time.perf_counter()
            job()
            times[name].append(time.perf_counter() - start)
    return {name: min(each) for name, each in times.items()}


@dataclass
class Bench:
    data: Path
    scratch: Path
    scale: float
    repeats: int
    url: str | None
    stack: ExitStack
    measured: dict = field(default_factory=dict)

    def file(self, name, times=1):
        return stored(self.data, name, self.scale * times)

    @contextmanager
    def opened(self, name, writes=False):
        """A connection that has read the table once. One that writes has a copy of the file."""
        path = self.file(name)
        if writes:
            path = shutil.copy(path, self.scratch / f"{uuid4().hex}.duckdb")
        with duckdb.connect(path, read_only=not writes) as db:
            db.execute("SET enable_progress_bar = false")
            db.execute(f"SELECT MAX(hash(COLUMNS(*))) FROM {TABLES[name].name}").fetchall()
            yield db

    def times(self, subject, **jobs):
        """The time of each job on this subject. None is measured twice."""
        known = self.measured.setdefault(subject, {})
        known |= race({name: jobs[name] for name in jobs if name not in known}, self.repeats)
        return [known[name] for name in jobs]

    @cached_property
    def postgresql(self):
        import postgres

        url = sa.make_url(self.url or self.stack.enter_context(postgres.server()))
        engine = sa.create_engine(url.set(drivername="postgresql+psycopg"))
        return self.stack.enter_context(engine.connect())

    def in_postgresql(self, name):
        """The table in PostgreSQL. One that an earlier run left there is used again."""
        table, db = TABLES[name], self.postgresql
        with duckdb.connect(self.file(name), read_only=True) as origin:
            rows = origin.table(table.name)
            size = round(len(rows) * IN_POSTGRESQL[name])
            loaded = f"speed_{name}_{size}"
            if not sa.inspect(db).has_table(loaded):
                tables.load_into_postgresql(db, loaded, rows.limit(size))
        db.commit()
        return table._replace(name=loaded)
