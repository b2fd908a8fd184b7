"""A scratch database on each engine, and small tables to put in it."""

from datetime import date

import duckdb
import numpy as np
import pandas as pd
import sqlalchemy as sa

A = {
    ("individual", "mass"): 50_000,
    ("individual", "affluent"): 30_000,
    ("individual", "private"): 5_000,
    ("corporate", "sme"): 20_000,
    ("corporate", "large"): 150,
    ("corporate", "affluent"): 5,
    ("individual", "sme"): 12,
}
B = {("retail", "mass"): 600, ("corp", "large"): 400}


def table_of(counts, columns=("kind", "segment")):
    """A frame with each tuple of values so many times, and an `id` from 1."""
    cells = pd.DataFrame(list(counts), columns=list(columns))
    rows = cells.loc[cells.index.repeat(list(counts.values()))].reset_index(drop=True)
    return with_ids(rows)


def with_ids(frame):
    return frame.assign(id=range(1, len(frame) + 1))


SHIPPED = [("depot", "land"), ("depot", "service", "fee"), ("weight", "fee"), ("day", "week")]


def shipments(size, seed, novelty=0.002):
    """Text, codes, measurements and dates, where some cells are missing, misplaced or new."""
    random = np.random.default_rng(seed)
    depot, service, day = (random.integers(0, most, size) for most in (12, 3, 28))
    fee = 10.0 * (depot + 1) * (service + 1)
    frame = pd.DataFrame(
        {
            "depot": [f"depot {n}" for n in depot],
            "land": [f"land {n % 4}" for n in depot],
            "service": service * 1.0,
            "fee": fee,
            "weight": fee * random.normal(1, 0.05, size),
            "day": (pd.Timestamp("2024-01-01") + pd.to_timedelta(day, "D")).date,
            "week": day // 7 * 1.0,
        }
    )
    new = dict.fromkeys(frame, 9999.0) | {"depot": "?", "land": "?", "day": date(2030, 1, 1)}
    for name in frame:
        draw, other = random.random(size) / novelty, random.permutation(frame[name])
        frame[name] = frame[name].mask(draw < 3, other).mask(draw < 2, None)
        if novelty > 0.01:
            frame[name] = frame[name].mask(draw < 1, new[name])
    return with_ids(frame)


def cells_of(result, frame, columns=("kind", "segment")):
    """The flagged rows, counted by their values."""
    flagged = frame[frame["id"].isin(result.rows()["id"])][list(columns)].astype(object)
    tuples = list(flagged.where(flagged.notna(), None).itertuples(index=False, name=None))
    return {cell: tuples.count(cell) for cell in set(tuples)}


def quoted(name):
    return '"' + name.replace('"', '""') + '"'


class Scratch:
    """`url` is what sqlobod gets as `db`."""

    def __init__(self, engine, url):
        self.engine, self.url = engine, url

    def run(self, *statements):
        """Run statements, and return the rows of the last one, if it has any."""
        if self.engine == "duckdb":
            with duckdb.connect(self.url) as connection:
                return [connection.execute(each).fetchall() for each in statements][-1]
        with self._engine().begin() as connection:
            for each in statements:
                result = connection.exec_driver_sql(each, execution_options={"no_parameters": True})
            return [tuple(row) for row in result] if result.returns_rows else []

    def put(self, name, frame):
        """Make a table of a frame. Returns its name."""
        if self.engine == "duckdb":
            with duckdb.connect(self.url) as connection:
                connection.register("given", frame)
                connection.execute(f"CREATE OR REPLACE TABLE {quoted(name)} AS FROM given")
            return name
        method = _copy if self.engine == "postgresql" else None
        frame.to_sql(name, self._engine(), index=False, if_exists="replace", method=method)
        return name

    def tables(self):
        if self.engine == "duckdb":
            return {name for (name,) in self.run("SHOW TABLES")}
        inspector = sa.inspect(self._engine())
        return {*inspector.get_table_names(), *inspector.get_view_names()}

    def _engine(self):
        return sa.create_engine(self.url, poolclass=sa.NullPool)


def _copy(table, connection, names, rows):
    with connection.connection.cursor().copy(f"COPY {quoted(table.name)} FROM STDIN") as copy:
        for row in rows:
            copy.write_row(row)
