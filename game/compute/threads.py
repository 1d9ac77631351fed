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
from concurrent.futures import Future, ThreadPoolExecutor

Work = Callable[[int], object]  # does the part with this number


def share(work: Work, parts: Sequence[int], threads: int) -> None:
    """Do each part once, on up to `threads` threads. However this ends, no thread is still at work afterwards."""
    todo = iter(parts)

    def take_parts() -> None:
        for part in todo:  # whichever thread is free takes the next
            work(part)

    if min(len(parts), threads) < 2:
        take_parts()
        return
    with deferring(signal.SIGINT):
        futures = _submit(take_parts, min(len(parts), threads) - 1, threads)
        try:
            take_parts()
        finally:
            _exhaust(todo)
            failures = [future.exception() for future in futures if not future.cancel()]
    if failure := next(filter(None, failures), None):
        raise failure


def begin(work: Work, parts: Sequence[int], threads: int) -> Callable[[], None]:
    """Let the pool start on the parts, and return the function that finishes them. Dropping that calls the job off.

    It waits for nobody: it does every part that is not yet done, so doing one twice must do no harm.
    """
    undone, todo = set(parts), iter(parts)

    def finish() -> None:
        _exhaust(todo)
        share(lambda part: part in undone and work(part), sorted(undone, reverse=True), threads)

    weakref.finalize(finish, _exhaust, todo)
    with deferring(signal.SIGINT):
        _submit(functools.partial(_take_one_part, work, todo, undone, threads), threads - 1, threads)
    return finish


def _take_one_part(work: Work, todo: Iterator[int], undone: set[int], threads: int) -> None:
    """Then go to the back of the queue, behind any work that a caller is waiting for."""
    if (part := next(todo, None)) is not None:
        work(part)  # if this fails, `finish` will meet the same failure where it can be reported
        undone.remove(part)
        _submit(functools.partial(_take_one_part, work, todo, undone, threads), 1, threads)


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


def _submit(task: Callable[[], None], copies: int, threads: int) -> list[Future[None]]:
    futures = []
    with contextlib.suppress(RuntimeError):  # once Python has begun to exit, the caller works alone
        for _ in range(copies):
            futures.append(_pool(threads - 1).submit(task))
    return futures


def _exhaust(todo: Iterator[int]) -> None:
    collections.deque(todo, maxlen=0)


@functools.cache
def _pool(workers: int) -> ThreadPoolExecutor:
    return ThreadPoolExecutor(workers, "kernel")


if hasattr(os, "register_at_fork"):  # a forked child has none of the threads
    os.register_at_fork(after_in_child=_pool.cache_clear)
