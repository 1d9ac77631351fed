"""Shares the parts of a kernel among threads.

A thread pool stands in for numba's `parallel=True`, which compiles slowly, dies in forked children and aborts when two
Python threads enter it. The caller always takes parts too, so a pool that is busy or slow to wake holds nothing up.
"""

import collections
import contextlib
import functools
import os
import signal
import threading
import weakref
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor

Work = Callable[[int], object]  # does the part with this number


def share(work: Work, parts: Sequence[int], threads: int) -> None:
    """Do each part once, on up to `threads` threads. However this ends, no thread is still at work afterwards."""
    if min(len(parts), threads) < 2:
        _take_parts(work, iter(parts))
    else:
        with deferring(signal.SIGINT):
            _Job(work, parts, threads).finish()


def begin(work: Work, parts: Sequence[int], threads: int) -> Callable[[], None]:
    """Let the pool start on the parts, and return the function that finishes them. Dropping that calls the job off."""
    if min(len(parts), threads) < 2:
        return functools.partial(share, work, parts, 1)  # which starts afresh if Ctrl+C has cut it short
    with deferring(signal.SIGINT):
        job = _Job(work, parts, threads)
    weakref.finalize(job, _exhaust, job.todo)
    return deferring(signal.SIGINT)(job.finish)


class _Job:
    """Parts on which the pool has been set to work."""

    def __init__(self, work: Work, parts: Sequence[int], threads: int) -> None:
        self._work, self.todo, self._futures = work, iter(parts), []
        with contextlib.suppress(RuntimeError):  # once Python has begun to exit, the caller works alone
            for _ in range(min(len(parts), threads) - 1):
                self._futures.append(_pool(threads - 1).submit(_take_parts, work, self.todo))

    def finish(self) -> None:
        try:
            _take_parts(self._work, self.todo)
        finally:
            _exhaust(self.todo)
            failures = [future.exception() for future in self._futures if not future.cancel()]
        if failure := next(filter(None, failures), None):
            raise failure


def _take_parts(work: Work, todo: Iterator[int]) -> None:
    for part in todo:  # whichever thread is free takes the next
        work(part)


@contextlib.contextmanager
def deferring(number: int) -> Iterator[None]:
    """Hold a signal back until the block ends. Ctrl+C could cut a wait short, or leave one of a pool's locks held."""
    handler = signal.getsignal(number) if threading.current_thread() is threading.main_thread() else None
    if not callable(handler):
        yield
        return
    received: list[object] = []
    signal.signal(number, lambda *arguments: received.append(arguments))
    try:
        yield
    finally:
        signal.signal(number, handler)
        if received:
            handler(number, None)


def _exhaust(todo: Iterator[int]) -> None:
    collections.deque(todo, maxlen=0)


@functools.cache
def _pool(workers: int) -> ThreadPoolExecutor:
    return ThreadPoolExecutor(workers, "kernel")


if hasattr(os, "register_at_fork"):  # a forked child has none of the threads
    os.register_at_fork(after_in_child=_pool.cache_clear)
