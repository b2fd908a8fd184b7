"""Find wrong values in a database table without being told any rules."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from sqlobod.errors import SqlobodError

if TYPE_CHECKING:
    from sqlobod.api import decide, discover, drop, fit, list_models, load, scan
    from sqlobod.estimators import Detector, Discretizer
    from sqlobod.model import Model
    from sqlobod.report.many import Results
    from sqlobod.report.result import Result
    from sqlobod.review import explain, fix
    from sqlobod.schema.jobs import check_all, export_dbt_all, fit_all, init, scan_all

__all__ = [
    "Detector",
    "Discretizer",
    "Model",
    "Result",
    "Results",
    "SqlobodError",
    "check_all",
    "decide",
    "discover",
    "drop",
    "explain",
    "export_dbt_all",
    "fit",
    "fit_all",
    "fix",
    "init",
    "list_models",
    "load",
    "scan",
    "scan_all",
]

# Imported on first use, so that `sqlobod --help` does not wait for DuckDB.
_HOMES = {
    **dict.fromkeys(("Detector", "Discretizer"), "sqlobod.estimators"),
    **dict.fromkeys(("explain", "fix"), "sqlobod.review"),
    "Model": "sqlobod.model",
    "Result": "sqlobod.report.result",
    "Results": "sqlobod.report.many",
    **dict.fromkeys(
        ("check_all", "export_dbt_all", "fit_all", "init", "scan_all"), "sqlobod.schema.jobs"
    ),
    **dict.fromkeys(
        ("decide", "discover", "drop", "fit", "list_models", "load", "scan"), "sqlobod.api"
    ),
}

if not TYPE_CHECKING:

    def __getattr__(name: str) -> Any:
        if name not in _HOMES:
            raise AttributeError(f"module 'sqlobod' has no attribute {name!r}")
        return getattr(import_module(_HOMES[name]), name)

    def __dir__() -> list[str]:
        return __all__
