"""Lets the game save and end in good order when the operating system tells it to stop."""

import contextlib
import ctypes
import signal
import sys
import threading
from collections.abc import Callable, Iterator

ENDING_SIGNALS = ("SIGHUP", "SIGTERM", "SIGBREAK")  # the terminal was closed, or the system is shutting down
ENDING_CONSOLE_EVENTS = (2, 5, 6)  # Windows' CTRL_CLOSE_EVENT, CTRL_LOGOFF_EVENT and CTRL_SHUTDOWN_EVENT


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
        restore.enter_context(_on_console_closing(callback))
        yield


@contextlib.contextmanager
def _on_console_closing(callback: Callable[[], object]) -> Iterator[None]:
    """On Windows, call `callback` when the console is closed, and keep the process alive until the block is over.

    Windows runs a console handler in a thread of its own, and ends the process as soon as the handler returns.
    Python's own handler returns at once, before anything is saved. Ours waits, for which Windows allows 5 seconds.
    """
    block_is_over = threading.Event()

    def handle(event: int) -> bool:
        if event not in ENDING_CONSOLE_EVENTS:
            return False  # Ctrl+C and Ctrl+Break go on to Python's handler
        callback()
        block_is_over.wait()
        return True

    with contextlib.ExitStack() as restore:
        if sys.platform == "win32":
            handler = ctypes.WINFUNCTYPE(ctypes.c_int, ctypes.c_uint)(handle)
            set_handler = ctypes.windll.kernel32.SetConsoleCtrlHandler
            set_handler(handler, True)
            restore.callback(set_handler, handler, False)
        try:
            yield
        finally:
            block_is_over.set()  # first, because Windows does not remove a handler while it is running
