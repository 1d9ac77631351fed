"""Lets the game save and end in good order when the operating system tells it to stop."""

import contextlib
import signal
import threading
from collections.abc import Callable, Iterator

ENDING_SIGNALS = ("SIGHUP", "SIGTERM", "SIGBREAK")  # the terminal was closed, or the system is shutting down


@contextlib.contextmanager
def on_ending_signals(callback: Callable[[], object]) -> Iterator[None]:
    """Within the block, these signals call `callback` and do not kill the process.

    A signal that is being ignored, as under `nohup`, stays ignored. Python lets only the main thread set handlers.
    """
    with contextlib.ExitStack() as restore:
        for number in (getattr(signal, name) for name in ENDING_SIGNALS if hasattr(signal, name)):
            if threading.current_thread() is threading.main_thread() and signal.getsignal(number) is not signal.SIG_IGN:
                before = signal.signal(number, lambda *_: callback())
                restore.callback(signal.signal, number, before or signal.SIG_DFL)
        yield
