"""Handles the terminal for a command: output streams that can fail, and signals that ask the command to stop."""

import contextlib
import errno
import os
import signal
import sys
import threading
from collections.abc import Iterator
from typing import Any, TextIO, cast

from game.compute.threads import deferring

# A shell's `kill` and a closed terminal; on Windows, Ctrl+Break.
STOP_SIGNALS = [getattr(signal, name) for name in ("SIGTERM", "SIGHUP", "SIGBREAK") if hasattr(signal, name)]


class OutputFailed(Exception):
    """Writing to standard output failed. For a closed pipe, as with `| head`, the message is empty: that is normal."""

    def __init__(self, error: OSError) -> None:
        self.closed_pipe = error.errno in (errno.EPIPE, errno.EINVAL)  # the second is what Windows gives
        reason = "the pipe was closed" if self.closed_pipe else error.strerror or error
        super().__init__("" if error.errno == errno.EPIPE else f"Cannot write to standard output: {reason}.")


class RuleFailed(Exception):
    """A user's rule raised an error. The message is its traceback, and then a line that says where."""


class Stopped(KeyboardInterrupt):
    """One of the `STOP_SIGNALS` has come. It unwinds a command just as Ctrl+C does."""

    def __init__(self, number: int) -> None:
        super().__init__()
        self.number = number


class _Guarded:
    """Wraps standard output or standard error. Once the stream has failed, anything more is discarded."""

    def __init__(self, stream: TextIO, essential: bool) -> None:
        self._stream = stream
        self._essential = essential

    def __getattr__(self, name: str) -> Any:
        return getattr(self._stream, name)

    def write(self, text: str) -> int:
        with self._watched():
            self._stream.write(text)
        return len(text)

    def flush(self) -> None:
        with self._watched():
            self._stream.flush()

    @contextlib.contextmanager
    def _watched(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            with contextlib.suppress(OSError), open(os.devnull, "wb") as nowhere:
                os.dup2(nowhere.fileno(), self._stream.fileno())  # otherwise Python would fail again as it exits
            if self._essential:
                raise OutputFailed(error) from error


@contextlib.contextmanager
def guarded_streams() -> Iterator[None]:
    """In the block, a failed write to standard output raises `OutputFailed`. One to standard error is ignored."""
    with open(os.devnull, "w", encoding="utf-8") as nowhere:
        if hasattr(sys.stdout, "reconfigure"):
            sys.stdout.reconfigure(errors="replace")  # units and users' names may be beyond an old console's code page
        out = cast(TextIO, _Guarded(sys.stdout or nowhere, essential=True))
        err = cast(TextIO, _Guarded(sys.stderr or nowhere, essential=False))
        with contextlib.redirect_stdout(out), contextlib.redirect_stderr(err):
            yield


@contextlib.contextmanager
def stoppable() -> Iterator[None]:
    """Raise `Stopped` for the first of the `STOP_SIGNALS`. Any that is ignored, as under `nohup`, stays ignored."""
    is_main = threading.current_thread() is threading.main_thread()
    handled = [each for each in STOP_SIGNALS if is_main and signal.getsignal(each) == signal.SIG_DFL]
    received: list[int] = []

    def stop(number: int, frame: object) -> None:
        if not received:  # `timeout` sends two, and the second must not cut the tidying up short
            received.append(number)
            raise Stopped(number)

    try:
        for each in handled:
            signal.signal(each, stop)
        yield
    finally:
        for each in handled:
            signal.signal(each, signal.SIG_DFL)


@contextlib.contextmanager
def uninterrupted() -> Iterator[None]:
    """For writing finished work: Ctrl+C and the `STOP_SIGNALS` take effect only when the block is over."""
    with contextlib.ExitStack() as stack:
        for each in (signal.SIGINT, *STOP_SIGNALS):
            stack.enter_context(deferring(each))
        yield
