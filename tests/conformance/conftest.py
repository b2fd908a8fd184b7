import duckdb
import pytest
import servers
from engines import Engine


@pytest.fixture(scope="session")
def engine(request, tmp_path_factory):
    """The engine that --engine names."""
    name = request.config.getoption("engine")
    with getattr(servers, name.replace("-", "_"))(tmp_path_factory.mktemp(name)) as db:
        yield Engine(name, db)


@pytest.fixture
def reference():
    with duckdb.connect() as connection:
        yield Engine("duckdb", connection)


@pytest.fixture
def name(request):
    """A name for tables that no other test uses."""
    return f"t{abs(hash(request.node.nodeid))}"


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(config, items):
    """`only` keeps a test to some engines, and `never` from some. The cluster runs its own."""
    engine = config.getoption("engine")

    def applies(item):
        if (never := item.get_closest_marker("never")) and engine in never.args:
            return False
        if only := item.get_closest_marker("only"):
            return engine in only.args
        return engine != "spark-cluster"

    config.hook.pytest_deselected(items=[item for item in items if not applies(item)])
    items[:] = filter(applies, items)
