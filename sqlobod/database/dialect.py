"""Rendering: a template, with one dialect's macros and limits, becomes a statement."""

from collections.abc import Iterable
from functools import cache
from types import SimpleNamespace
from typing import Any

from jinja2 import Environment, FileSystemBytecodeCache, PackageLoader, StrictUndefined

from sqlobod.errors import SqlobodError

# The files in dialects/ that lie over standard.sql, by SQLAlchemy's name for the engine.
LAYERS = {
    **{name: (name,) for name in ("duckdb", "sqlite", "postgresql", "mysql", "trino", "spark")},
    **{name: (name,) for name in ("snowflake", "bigquery", "redshift")},
    **dict.fromkeys(("clickhouse", "clickhousedb"), ("clickhouse",)),
    **dict.fromkeys(("athena", "awsathena"), ("trino", "athena")),
    "mariadb": ("mysql", "mariadb"),
    "databricks": ("spark", "databricks"),
    "generic": ("generic",),
}
# Engines with no dialect, which users often try.
TITLES = {"mssql": "SQL Server", "oracle": "Oracle"}


class Dialect:
    """`dialects/NAME.sql` laid over `dialects/standard.sql`. Templates reach it as `sql`."""

    def __init__(self, name: str, **helpers: object) -> None:
        self.name = LAYERS[name][-1]
        self.sql = SimpleNamespace()
        self._jinja = Environment(
            loader=PackageLoader("sqlobod.sql_templates", ""),
            undefined=StrictUndefined,
            trim_blocks=True,
            lstrip_blocks=True,
            auto_reload=False,
            bytecode_cache=FileSystemBytecodeCache(pattern="sqlobod-%s.cache"),
        )
        self._jinja.globals.update(helpers, sql=self.sql)
        self._jinja.filters["fields"] = _fields
        self._jinja.filters["applied"] = lambda items, macro: list(map(macro, items))
        for layer in ("standard", *LAYERS[name]):
            vars(self.sql).update(self.macros(f"dialects/{layer}"))

    def render(self, template: str, /, **context: Any) -> str:
        text = self._jinja.get_template(f"{template}.sql").render(context)
        return text.strip()

    def macros(self, template: str) -> dict[str, Any]:
        """The macros that a template defines, by name."""
        module = self._jinja.get_template(f"{template}.sql").module
        return {name: macro for name, macro in vars(module).items() if not name.startswith("_")}

    def quote(self, *parts: str) -> str:
        """A table's name, which may start with its schema, folded as the engine would fold it."""
        return str(self.sql.table(parts))

    def check_length(self, text: str, is_view: bool = False) -> None:
        """Refuse a statement, or the query of a view, that is past the engine's limit."""
        limit = (
            min(self.sql.max_statement, self.sql.max_view) if is_view else self.sql.max_statement
        )
        if (length := len(text.encode(errors="replace"))) > limit:
            raise SqlobodError(
                f"This needs a {'view' if is_view else 'statement'} of {length:,} bytes, and "
                f"{self.sql.title} takes {limit:,}. Use fewer columns, combinations or trees."
            )


def _fields(items: Iterable[object], names: Iterable[str]) -> list[tuple[Any, ...]]:
    """Objects as the rows of a literal table."""
    return [tuple(getattr(item, name) for name in names) for item in items]


@cache
def dialect(name: str, home: tuple[str, ...] = ()) -> Dialect:
    """`home` is the schema of a bare table name, where the engine needs that spelt out."""
    return Dialect(name, home=home)
