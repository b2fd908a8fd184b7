"""Results go to standard output; progress and notices to standard error."""

import logging
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from threading import Timer
from typing import TYPE_CHECKING, Any

import click

from sqlobod.names import printable
from sqlobod.progress import log

if TYPE_CHECKING:
    from rich.progress import Progress

PATIENCE = 0.7  # seconds of work before a bar is worth drawing


def say(lines: Iterable[str], err: bool = False) -> None:
    for line in lines:
        click.echo(printable(line), err=err)


class _Bar(logging.Handler):
    def __init__(self) -> None:
        super().__init__()
        self.progress: Progress | None = None
        self._state: dict[str, Any] = {"description": "Reading", "completed": 0, "total": None}

    def show(self) -> None:
        from rich.console import Console
        from rich.progress import BarColumn, Progress, TimeElapsedColumn

        columns = ("{task.description}", BarColumn(), TimeElapsedColumn())
        progress = Progress(*columns, console=Console(stderr=True), transient=True)
        progress.add_task(**self._state)
        progress.start()
        self.progress = progress

    def emit(self, record: logging.LogRecord) -> None:
        step = vars(record)
        if "total" not in step:
            print(printable(record.getMessage()), file=sys.stderr)
            return
        self._state = {"description": record.msg, "completed": step["done"], "total": step["total"]}
        if self.progress:
            task = self.progress.tasks[0]
            task.description, task.completed, task.total = self._state.values()


@contextmanager
def progress_bar() -> Iterator[None]:
    """Show what the job logs: notices as lines and, on a terminal, its steps as a bar."""
    bar = _Bar()
    timer = Timer(PATIENCE, bar.show)
    log.addHandler(bar)
    log.setLevel(logging.INFO)
    if sys.stderr.isatty():
        timer.start()
    try:
        yield
    finally:
        log.removeHandler(bar)
        timer.cancel()
        if timer.is_alive():
            timer.join()
        if bar.progress:
            bar.progress.stop()
