"""Shares the parts of a kernel among threads.

A thread pool is used in place of numba's `parallel=True`, which compiles slowly, crashes in forked processes and aborts
when two Python threads enter it. The calling thread works on the parts too, so a pool that is busy or slow to wake
delays nothing.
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
    """Do each part once, on up to `threads` threads. No thread is still working afterwards, even after an error."""
    if min(len(parts), threads) < 2:
        _take_parts(work, iter(parts))
    else:
        with deferring(signal.SIGINT):
            _Job(work, parts, threads).finish()


def begin(work: Work, parts: Sequence[int], threads: int) -> Callable[[], None]:
    """Start the pool on the parts, and return a function that finishes them. Discarding that function cancels them."""
    if min(len(parts), threads) < 2:
        return functools.partial(share, work, parts, 1)  # if Ctrl+C interrupts this, calling it again starts over
    with deferring(signal.SIGINT):
        job = _Job(work, parts, threads)
    weakref.finalize(job, _exhaust, job.todo)
    return deferring(signal.SIGINT)(job.finish)


class _Job:
    """The parts of one call to a kernel, and the pool's threads that are working on them."""

    def __init__(self, work: Work, parts: Sequence[int], threads: int) -> None:
        self._work = work
        self.todo = iter(parts)
        self._futures = []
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
    """Delay a signal until the block ends. Otherwise Ctrl+C could interrupt a wait, or leave a pool's lock held."""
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
    """Discard the parts that are left, so that no thread starts another."""
    collections.deque(todo, maxlen=0)


@functools.cache
def _pool(workers: int) -> ThreadPoolExecutor:
    return ThreadPoolExecutor(workers, "kernel")


if hasattr(os, "register_at_fork"):  # a forked child has none of the threads
    os.register_at_fork(after_in_child=_pool.cache_clear)
