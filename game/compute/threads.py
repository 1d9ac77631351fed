"""Shares the parts of a kernel among threads, by work stealing (Blumofe and Leiserson, 1999).

Each thread is given a run of consecutive parts, and the same run every time. So the top of a picture, say, stays in the
cache of one core from kernel to kernel. A thread that has finished its own run takes parts from the end of another's.
The calling thread is one of them, so a worker that is busy or slow to wake delays nothing.

numba's `parallel=True` is not used, because it compiles slowly, crashes in forked processes and aborts when two Python
threads enter it. `ThreadPoolExecutor` is not used, because it gives a task to any of its threads.
"""

import atexit
import collections
import contextlib
import functools
import os
import queue
import signal
import threading
import weakref
from collections.abc import Callable, Iterator, Sequence

Work = Callable[[int], object]  # does the part with this number
Task = Callable[[], None]


def share(work: Work, parts: Sequence[int], threads: int) -> None:
    """Do each part once, on up to `threads` threads. No thread is still working afterwards, even after an error."""
    if min(len(parts), threads) < 2:
        for part in parts:
            work(part)
    else:
        with deferring(signal.SIGINT):
            _Job(work, parts, threads).finish()


def begin(work: Work, parts: Sequence[int], threads: int) -> Task:
    """Start the workers on the parts, and return a function that finishes them. Discarding it cancels them."""
    if min(len(parts), threads) < 2:
        return functools.partial(share, work, parts, 1)  # if Ctrl+C interrupts this, calling it again starts over
    job = _Job(work, parts, threads)
    finish = deferring(signal.SIGINT)(job.finish)
    weakref.finalize(finish, job.cancel)
    return finish


class _Job:
    """The parts of one call to a kernel. Thread 0 is the caller, and the others are workers."""

    def __init__(self, work: Work, parts: Sequence[int], threads: int) -> None:
        count = min(len(parts), threads)
        self._work = work
        self._runs = [
            collections.deque(parts[len(parts) * k // count : len(parts) * (k + 1) // count]) for k in range(count)
        ]
        self._busy = [threading.Lock() for _ in range(count)]  # each is held while its thread is taking parts
        self._failures: list[BaseException] = []
        for thread in range(1, count):
            _tasks_of(thread).put(functools.partial(self._take_parts, thread))

    def finish(self) -> None:
        self._take_parts(0)
        for lock in self._busy:
            with lock:  # this waits for a worker that is in the middle of a part
                pass
        if self._failures:
            raise self._failures[0]

    def cancel(self) -> None:
        for run in self._runs:
            run.clear()

    def _take_parts(self, thread: int) -> None:
        with self._busy[thread]:
            try:
                for owner in (*range(thread, len(self._runs)), *range(thread)):
                    while (part := self._next_part(owner, stolen=owner != thread)) is not None:
                        self._work(part)
            except BaseException as failure:
                self._failures.append(failure)
                self.cancel()

    def _next_part(self, owner: int, stolen: bool) -> int | None:
        try:
            return self._runs[owner].pop() if stolen else self._runs[owner].popleft()
        except IndexError:  # to test for an empty run first would leave a moment for another thread to empty it
            return None


@functools.cache
def _tasks_of(thread: int) -> queue.SimpleQueue[Task | None]:
    """Start a worker, and return its queue of tasks. None ends it."""
    tasks: queue.SimpleQueue[Task | None] = queue.SimpleQueue()

    def serve() -> None:
        while task := tasks.get():
            task()
            del task  # it holds the kernel's arrays

    def stop() -> None:
        tasks.put(None)
        worker.join()  # Python must not free a kernel's code while it is running

    worker = threading.Thread(target=serve, name=f"kernel-{thread}", daemon=True)
    with contextlib.suppress(RuntimeError):  # once Python has begun to exit, the caller works alone
        worker.start()
        atexit.register(stop)
    return tasks


@contextlib.contextmanager
def deferring(number: int) -> Iterator[None]:
    """Delay a signal until the block ends. Otherwise Ctrl+C could interrupt the wait for a worker."""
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


if hasattr(os, "register_at_fork"):  # a forked child has none of the threads
    os.register_at_fork(after_in_child=_tasks_of.cache_clear)
