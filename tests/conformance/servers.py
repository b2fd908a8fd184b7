"""A server of each kind, on loopback, for the length of a run. `run` installs the programs."""

import getpass
import os
import shutil
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path

import duckdb as duck
import postgres
import sqlalchemy as sa
from postgres import free_port


def program(name):
    path = shutil.which(name, path=f"{os.environ['PATH']}{os.pathsep}/usr/sbin")
    assert path, f"{name} is not installed: start the suite with tests/conformance/run"
    return path


@contextmanager
def serving(command, url, first_statement, folder):
    """Runs a server, and yields once it has taken its first statement."""
    log = folder / "log"
    with log.open("w") as output:
        process = subprocess.Popen(command, stdout=output, stderr=output, cwd=folder)
    try:
        deadline = time.monotonic() + 300
        while not _accepts(url, first_statement):
            assert process.poll() is None, log.read_text()
            assert time.monotonic() < deadline, log.read_text()
            time.sleep(0.5)
        yield
    finally:
        process.kill()
        process.wait()


def _accepts(url, statement):
    try:
        with sa.create_engine(url, poolclass=sa.NullPool).begin() as connection:
            connection.exec_driver_sql(statement)
    except sa.exc.DBAPIError:
        return False
    return True


@contextmanager
def duckdb(folder):
    with duck.connect(folder / "test.duckdb") as connection:
        yield connection


@contextmanager
def sqlite(folder):
    url = f"sqlite:///{folder}/test.sqlite"
    assert _accepts(url, "PRAGMA user_version = 1")
    yield url


@contextmanager
def postgresql(folder):
    with postgres.server() as url:
        yield url


@contextmanager
def _mysql_like(folder, initialise, server, *options):
    common = ["--no-defaults", f"--datadir={folder}/data", f"--user={getpass.getuser()}"]
    subprocess.run([initialise[0], *common, *initialise[1:]], check=True, capture_output=True)
    port = free_port()
    command = [server, *common, "--bind-address=127.0.0.1", f"--port={port}", "--socket=socket"]
    command += ["--character-set-server=utf8mb4", "--innodb-flush-log-at-trx-commit=0", *options]
    url = f"mysql+pymysql://root@127.0.0.1:{port}"
    with serving(command, url, "CREATE DATABASE suite", folder):
        yield f"{url}/suite"


def mariadb(folder):
    initialise = [program("mariadb-install-db"), "--auth-root-authentication-method=normal"]
    return _mysql_like(folder, initialise, program("mariadbd"))


def mysql(folder):
    server = program("mysqld")
    options = ("--mysqlx=OFF", "--skip-log-bin")
    return _mysql_like(folder, [server, "--initialize-insecure"], server, *options)


@contextmanager
def clickhouse(folder):
    """chDB is ClickHouse's engine in this process, behind the driver that a server takes."""
    # A server takes this limit with each statement, and chDB only for the session.
    url = f"clickhousedb:///?interface=chdb&path={folder}/data&max_query_size=100000000"
    with sa.create_engine(url, poolclass=sa.NullPool).connect():  # it stops with its last one
        yield url


@contextmanager
def trino(folder):
    home = Path(program("trino-server")).parent.parent / "opt" / "trino-server"
    port = free_port()
    (folder / "plugin").mkdir()
    (folder / "plugin" / "memory").symlink_to(home / "plugin" / "memory")
    (folder / "etc" / "catalog").mkdir(parents=True)
    (folder / "etc" / "catalog" / "memory.properties").write_text("connector.name=memory\n")
    settings = {
        "node.environment": "suite",
        "node.bind-ip": "127.0.0.1",
        "node.internal-address": "127.0.0.1",
        "http-server.http.port": port,
        "discovery.uri": f"http://127.0.0.1:{port}",
        "plugin.dir": folder / "plugin",
    }
    (folder / "config").write_text("".join(f"{key}={value}\n" for key, value in settings.items()))
    command = [program("java"), "-Xmx4G", "-Djdk.attach.allowAttachSelf=true", "-Dconfig=config"]
    command += ["-XX:TieredStopAtLevel=1", "-cp", f"{home}/lib/*", "io.trino.server.TrinoServer"]
    url = f"trino://suite@127.0.0.1:{port}/memory/default"
    with serving(command, url, "CREATE TABLE IF NOT EXISTS started AS SELECT 1 AS n", folder):
        yield url


@contextmanager
def spark(folder, master="local[2]"):
    import pyspark
    from pyspark.sql import SparkSession

    os.environ.update(
        SPARK_LOCAL_IP="127.0.0.1",
        SPARK_HOME=str(Path(pyspark.__file__).parent),
        PYSPARK_PYTHON=sys.executable,
    )
    settings = {
        "spark.master": master,
        "spark.ui.enabled": "false",
        "spark.ui.showConsoleProgress": "false",
        "spark.driver.host": "127.0.0.1",
        "spark.driver.memory": "3g",
        "spark.sql.shuffle.partitions": "2",
        "spark.sql.warehouse.dir": str(folder / "warehouse"),
    }
    session = SparkSession.builder.config(map=settings).getOrCreate()
    session.sparkContext.setLogLevel("OFF")
    try:
        yield session
    finally:
        session.stop()


def spark_cluster(folder):
    """Two executors, each a process of its own."""
    return spark(folder, "local-cluster[2,1,1024]")


@contextmanager
def bigquery(folder):
    """The real driver, with no credentials, on a stand-in for the service."""
    import requests
    from bigquery_service import DATASET, PROJECT, Service
    from google.auth.credentials import AnonymousCredentials
    from google.cloud.bigquery import Client, QueryJobConfig

    http = requests.Session()
    http.adapters.clear()
    http.mount("https://", Service())
    http.is_mtls = False
    defaults = QueryJobConfig(default_dataset=f"{PROJECT}.{DATASET}", labels={"team": "ours"})
    client = Client(PROJECT, AnonymousCredentials(), http, default_query_job_config=defaults)
    arguments = {"client": client, "prefer_bqstorage_client": False}
    url = f"bigquery://{PROJECT}/{DATASET}?user_supplied_client=true"
    engine = sa.create_engine(url, connect_args=arguments, poolclass=sa.NullPool)
    engine.service = http.get_adapter("https://")
    yield engine


@contextmanager
def snowflake(folder):
    """The real SQLAlchemy dialect, on a driver that runs DuckDB in this process."""
    from snowflake_rules import strict_fakesnow

    with strict_fakesnow():
        yield "snowflake://user@stand-in/suite/main"
