"""Shares the parts of a kernel among threads.

A thread pool stands in for numba's `parallel=True`, which compiles slowly, dies in forked children and aborts when two
Python threads enter it. The caller always takes parts too, so a pool that is busy or slow to wake holds nothing up.
It is a bare queue, because an executor's futures cost as much as a short kernel.
"""

import atexit
import collections
import contextlib
import functools
import os
import signal
import threading
import weakref
from collections.abc import Callable, Iterator, Sequence
from queue import SimpleQueue

Work = Callable[[int], object]  # does the part with this number
Tasks = SimpleQueue[Callable[[], None] | None]  # None ends the thread that takes it


def share(work: Work, parts: Sequence[int], threads: int) -> None:
    """Do each part once, on up to `threads` threads. However this ends, no thread is still at work afterwards."""
    todo = iter(parts)

    def take_parts() -> None:
        for part in todo:  # whichever thread is free takes the next
            work(part)

    if min(len(parts), threads) < 2:
        take_parts()
        return

    def assist(claim: threading.Lock) -> None:
        if claim.acquire(blocking=False):  # or else the caller has finished without this thread
            try:
                take_parts()
            except BaseException as failure:
                failures.append(failure)
            finally:
                claim.release()

    claims = [threading.Lock() for _ in range(min(len(parts), threads) - 1)]
    failures: list[BaseException] = []
    with deferring(signal.SIGINT):
        for claim in claims:
            _pool(threads - 1).put(functools.partial(assist, claim))
        try:
            take_parts()
        finally:
            _exhaust(todo)
            for claim in claims:
                claim.acquire()
    if failures:
        raise failures[0]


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
        for _ in range(threads - 1):
            _pool(threads - 1).put(functools.partial(_take_one_part, work, todo, undone, threads))
    return finish


def _take_one_part(work: Work, todo: Iterator[int], undone: set[int], threads: int) -> None:
    """Then go to the back of the queue, behind any work that a caller is waiting for."""
    if (part := next(todo, None)) is not None:
        with contextlib.suppress(Exception):  # `finish` will meet the same failure, where it can be reported
            work(part)
            undone.remove(part)
            _pool(threads - 1).put(functools.partial(_take_one_part, work, todo, undone, threads))


@contextlib.contextmanager
def deferring(number: int) -> Iterator[None]:
    """Hold a signal back until the block ends. Ctrl+C could cut short a wait, or the start of a pool."""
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
def _pool(workers: int) -> Tasks:
    tasks, started = Tasks(), []
    with contextlib.suppress(RuntimeError):  # once Python has begun to exit, the caller works alone
        for number in range(workers):
            (thread := threading.Thread(target=_serve, args=[tasks], name=f"kernel {number}", daemon=True)).start()
            started.append(thread)
    atexit.register(_close, tasks, started)
    return tasks


def _serve(tasks: Tasks) -> None:
    while task := tasks.get():
        task()
        del task  # and with it the arrays that it worked on


def _close(tasks: Tasks, workers: list[threading.Thread]) -> None:
    """No kernel may still be running when Python frees its code."""
    for _ in workers:
        tasks.put(None)
    for thread in workers:
        thread.join()


if hasattr(os, "register_at_fork"):  # a forked child has none of the threads
    os.register_at_fork(after_in_child=_pool.cache_clear)
