"""Stopping a job, at Ctrl-C or when its time is up.

The engine is asked to cancel the running statement, which then fails in the ordinary way. So the
connection stays usable, and the job can undo what it did.
"""

import _thread
import signal
import socket
import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from contextvars import ContextVar

from sqlobod.errors import SqlobodError

RETRY_SECONDS = 0.5  # a cancel can reach the engine before its statement does

_current: ContextVar["_Watch | None"] = ContextVar("watch", default=None)


class _TimedOut(BaseException):
    """Not an Exception, so that no step takes it for a refusal and tries another way."""


@contextmanager
def watching(timeout: float | None) -> Iterator[None]:
    """Watch over a job."""
    if timeout is None and _current.get():
        yield
        return
    try:
        with _Watch(timeout).started():
            yield
    except _TimedOut:
        raise SqlobodError(
            f"The job was stopped at its timeout of {timeout:g} seconds. "
            "Give it more time, or fewer rows or columns."
        ) from None


def seconds_left() -> float | None:
    """Until the job's timeout, if it has one."""
    watch = _current.get()
    if not watch or watch.deadline is None or watch.over.is_set():
        return None
    return max(watch.deadline - time.monotonic(), 0) + RETRY_SECONDS  # our own cancel comes first


@contextmanager
def cancellable(cancel: Callable[[], None]) -> Iterator[None]:
    """Wraps a statement that `cancel` can stop from another thread."""
    watch = _current.get()
    with watch.statement(cancel) if watch else ExitStack():
        yield


class _Watch:
    def __init__(self, timeout: float | None) -> None:
        self.deadline = None if timeout is None else time.monotonic() + timeout
        self._ear, self._bell = socket.socketpair()
        self._ear.setblocking(True)  # whatever the default timeout of sockets is
        self._cancels: list[Callable[[], None]] = []
        self._cancelling = threading.Lock()
        self._reason: type[BaseException] | None = None
        self.over = threading.Event()  # from then on, statements are tidying up
        self._has_signal = self._pressed = self._nudged = False

    @contextmanager
    def started(self) -> Iterator[None]:
        thread = threading.Thread(target=self._wait, daemon=True)
        with self._ear, self._bell, ExitStack() as stack:
            stack.callback(_current.reset, _current.set(self))
            self._take_signal(stack)
            thread.start()
            try:
                yield
            finally:
                self.over.set()
                self._bell.send(b"\0")
                thread.join()

    @contextmanager
    def statement(self, cancel: Callable[[], None]) -> Iterator[None]:
        if not sys.exception():
            self._raise_if_stopped()
        self._cancels.append(cancel)
        try:
            yield
        except KeyboardInterrupt:  # a second Ctrl-C, or the signal's handler is the caller's
            with suppress(Exception):
                cancel()
            raise
        except Exception:
            self._raise_if_stopped()
            raise
        else:
            self._raise_if_stopped()
        finally:
            with self._cancelling:  # a late cancel must not hit the next statement
                self._cancels.remove(cancel)

    def _raise_if_stopped(self) -> None:
        if self._reason and not self.over.is_set():
            self.over.set()
            raise self._reason from None

    def _take_signal(self, stack: ExitStack) -> None:
        is_free = signal.getsignal(signal.SIGINT) is signal.default_int_handler
        if not is_free or threading.current_thread() is not threading.main_thread():
            return
        self._has_signal = True
        stack.callback(signal.signal, signal.SIGINT, signal.signal(signal.SIGINT, self._on_signal))
        # No Python handler runs while a driver is busy in C, but this socket still gets the signal.
        self._bell.setblocking(False)
        if (taken := signal.set_wakeup_fd(self._bell.fileno())) == -1:
            stack.callback(signal.set_wakeup_fd, -1)
        else:
            signal.set_wakeup_fd(taken)

    def _on_signal(self, *_: object) -> None:
        if self._nudged:
            self._nudged = False
        elif self._pressed or self.over.is_set():
            self.over.set()
            raise KeyboardInterrupt
        else:
            self._pressed, self._reason = True, KeyboardInterrupt
            self._bell.send(bytes([signal.SIGINT]))
        if not self._cancels:
            self._raise_if_stopped()

    def _wait(self) -> None:
        while not (self._reason or self.over.is_set()):
            if self.deadline is not None:
                self._ear.settimeout(min(max(self.deadline - time.monotonic(), 1e-6), 1e8))
            try:
                if signal.SIGINT in self._ear.recv(64):
                    self._reason = KeyboardInterrupt
            except TimeoutError:
                self._reason = _TimedOut
                if self._has_signal:  # the job may be busy in Python, far from its next statement
                    self._nudged = True
                    _thread.interrupt_main()
        while not self.over.is_set():
            with self._cancelling:
                for cancel in list(self._cancels):
                    with suppress(Exception):  # then the job stops when the statement ends
                        cancel()
            self.over.wait(RETRY_SECONDS)
