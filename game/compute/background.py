"""Gets kernels compiled while the game runs on.

Compiling holds Python's global lock for seconds at a time, so it is done by another process, which writes each kernel
to the disk cache. The game then loads it from there, which is quick.
"""

import atexit
import contextlib
import importlib
import os
import subprocess
import sys
import threading
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

from game.compute import cache, compiler
from game.compute.processes import start_in_background
from game.sim.base import kernels

Kernel = kernels.kernel[..., Any]

_DONE = "done"
_SERVE = """
import sys
sys.path.insert(0, sys.argv[1])
from game.compute import background
background.serve(sys.argv[2])
"""


class CompilerFailed(Exception):
    """The other process could not compile a kernel. The message says why."""


class Backlog:
    """The kernels that are waiting, and a thread that takes them in turn. Those asked for lately come first.

    For each kernel, the thread calls `deal_with`, which may call `compile_elsewhere`.
    """

    def __init__(self, deal_with: Callable[[Kernel], None]) -> None:
        self._deal_with = deal_with
        self._asked: dict[Kernel, None] = {}  # in order, since the thread last took one
        self._waiting: list[Kernel] = []
        self._taken: set[Kernel] = set()
        self._lock = threading.Lock()
        self._thread: threading.Thread | None = None
        self._process: subprocess.Popen[bytes] | None = None
        self._is_stopped = False

    def __contains__(self, kernel: Kernel) -> bool:
        """Whether a kernel has ever been asked for."""
        with self._lock:
            return kernel in self._asked or kernel in self._waiting or kernel in self._taken

    def ask_for(self, wanted: Iterable[Kernel], urgent: bool = True) -> None:
        with self._lock:
            new = [each for each in wanted if each not in self._taken]
            if urgent:
                self._asked |= dict.fromkeys(new)
            else:
                self._waiting += new
            if new and not self._thread and not self._is_stopped:
                atexit.unregister(self.close)
                atexit.register(self.close)
                self._thread = threading.Thread(target=self._work, daemon=True)
                self._thread.start()

    def compile_elsewhere(self, kernel: Kernel) -> bool:
        """Have the other process compile a kernel into the cache, and wait. Return False if `stop` cuts that short."""
        with self._lock:
            if self._is_stopped:
                return False
            process = self._process = self._process or _start_server()
        assert process.stdin and process.stdout
        with contextlib.suppress(OSError):  # if the process has ended, there is no answer either
            os.write(process.stdin.fileno(), f"{kernel.source.__module__} {kernel.source.__name__}\n".encode())
        answer = process.stdout.readline().decode(errors="replace").strip()
        if answer != _DONE and not self._is_stopped:
            raise CompilerFailed(answer or f"the compiler ended with code {process.wait()}")
        return answer == _DONE

    def stop(self) -> None:
        """Take no more kernels, and end the other process at once."""
        with self._lock:
            self._is_stopped = True
            if self._process:
                self._process.kill()

    def close(self) -> None:
        """Stop, and wait for the thread. Python may crash if it exits while a thread is inside the compiler."""
        self.stop()
        if thread := self._thread:
            thread.join()

    def _work(self) -> None:
        while kernel := self._take_next():
            self._deal_with(kernel)

    def _take_next(self) -> Kernel | None:
        """The next kernel. If there is none, end the other process, and the caller must end its thread."""
        with self._lock:
            in_order = [each for each in dict.fromkeys([*self._asked, *self._waiting]) if each not in self._taken]
            self._asked = {}
            self._waiting = in_order[1:]
            if in_order and not self._is_stopped:
                self._taken.add(in_order[0])
                return in_order[0]
            if self._process:
                with self._process:  # closes its pipes, and waits for it
                    self._process.kill()
            self._process = self._thread = None
            return None


def _start_server() -> "subprocess.Popen[bytes]":
    # -P keeps the current folder off the path, where a random.py would be taken for Python's own.
    command = [sys.executable, "-P", "-c", _SERVE, str(Path(__file__).parents[2]), str(cache.folder())]
    return start_in_background(command, subprocess.PIPE, subprocess.PIPE, subprocess.DEVNULL)


def serve(folder: str) -> None:
    """The whole job of the other process: for each line of input, compile the kernel that it names into `folder`.

    The input ends when the game does, even if the game is killed. Another thread compiles, so that this one can notice.
    """
    answers = sys.stdout
    sys.stdout = sys.stderr  # pygame prints a banner when it is imported
    cache.use(Path(folder))
    cache.prune()

    def compile_one(module: str, name: str) -> None:
        try:
            compiler.compiled(getattr(importlib.import_module(module), name).source)
            print(_DONE, file=answers, flush=True)
        except Exception as error:
            print(ascii(compiler.summary(error))[1:-1], file=answers, flush=True)

    for line in sys.stdin:
        threading.Thread(target=compile_one, args=line.split()).start()
    os._exit(0)
