"""The threads that share a split kernel's parts.

Plain threads stand in for numba's `parallel=True`, which compiles slowly, dies in forked children and aborts when two
Python threads enter it. Waking a sleeping core can take longer than a kernel runs, so a helper stays awake for a
couple of milliseconds after each job, by which time a busy frame has the next one ready.
"""

import collections
import contextlib
import functools
import os
import threading
from collections.abc import Callable, Iterator

import numpy as np

from game.sim.base.kernels import Ints1, kernel

PATIENCE = 80_000  # looks at a signal before going to sleep on it; each takes some tens of nanoseconds
CALLS, BUSY, UNUSED = 0, 16, 32  # a helper's signals, a cache line apart


def glance(signals: Ints1, index: int) -> int:
    """In a kernel: rest for an instant, and then read a number that another thread may have changed."""
    return int(signals[index])


@kernel
def _linger(signals: Ints1, lowered: int, watched: int, old: int) -> bool:
    """Lower one signal, and tell whether another soon changes. It is a kernel so as to leave the GIL free."""
    signals[lowered] = 0
    for _ in range(PATIENCE):  # noqa: SIM110 (numba has no generator expressions)
        if glance(signals, watched) != old:
            return True
    return False


class _Helper:
    def __init__(self) -> None:
        self._work: Callable[[], None] | None = None
        self._errand: Iterator[None] | None = None
        self._failure: Exception | None = None
        self._signals = np.zeros(UNUSED + 1, np.int32)
        self._bell, self._working = threading.Event(), threading.Lock()
        threading.Thread(target=self._serve, name="kernel", daemon=True).start()

    def invite(self, work: Callable[[], None]) -> None:
        self._work = work
        self._call()

    def send_on(self, errand: Iterator[None]) -> None:
        """Have it take the steps of an errand whenever it has nothing else to do."""
        self._errand = errand
        self._call()

    def _call(self) -> None:
        self._bell.set()
        self._signals[CALLS] ^= 1

    def dismiss(self) -> Exception | None:
        """Wait for it if it has begun, and return what went wrong, if anything."""
        self._work = None
        if self._working.locked():
            _linger(self._signals, UNUSED, BUSY, 1)
        with self._working:
            failure, self._failure = self._failure, None
        return failure

    def _serve(self) -> None:
        while True:
            self._bell.clear()
            calls = int(self._signals[CALLS])
            with self._working:
                self._signals[BUSY] = 1
                try:
                    self._take_part()
                except Exception as failure:
                    self._failure = failure
            if not (self._take_step() or _linger(self._signals, BUSY, CALLS, calls)):
                self._bell.wait()

    def _take_part(self) -> None:
        if work := self._work:
            work()

    def _take_step(self) -> bool:
        if self._errand is None:
            return False
        self._signals[BUSY] = 0
        errand = self._errand
        if next(errand, True) and self._errand is errand:
            self._errand = None
        return True


@functools.cache
def _helper(number: int) -> _Helper:
    return _Helper()


@functools.cache
def _turn() -> threading.Lock:
    return threading.Lock()


def share(work: Callable[[], None], threads: int) -> None:
    """Call `work` here, and at the same time on each of `threads` - 1 helpers that gets to it before it is over."""
    turn = _turn()
    if not turn.acquire(blocking=False):  # the helpers are at work for another thread
        work()
        return
    helpers = [_helper(number) for number in range(threads - 1)]
    try:
        for helper in helpers:
            helper.invite(work)
        work()
    finally:
        try:
            failures = [helper.dismiss() for helper in helpers]
        finally:
            turn.release()
    if failure := next(filter(None, failures), None):
        raise failure


def begin(work: Callable[[int], object], parts: int, threads: int) -> Callable[[], None]:
    """Let the helpers call `work` for each part in their spare time, and return a function that finishes the job.

    That function waits for nobody: it does every part that is not yet done, so doing one twice must do no harm.
    """
    undone, todo = set(range(parts)), iter(range(parts))

    def errand() -> Iterator[None]:
        for part in todo:
            with contextlib.suppress(Exception):  # `finish` will meet it again, where it can be reported
                work(part)
                undone.remove(part)
            yield

    def finish() -> None:
        collections.deque(todo, 0)
        left = iter(sorted(undone, reverse=True))

        def rest() -> None:
            for part in left:
                if part in undone:
                    work(part)

        if undone:
            share(rest, threads)

    for number in range(threads - 1):
        _helper(number).send_on(errand())
    return finish


if hasattr(os, "register_at_fork"):  # a forked child has none of the threads
    os.register_at_fork(after_in_child=_helper.cache_clear)
    os.register_at_fork(after_in_child=_turn.cache_clear)
