"""Chooses the back end, which is numba wherever it works and otherwise numpy, and when the kernels are compiled.

Both back ends give exactly the same runs, so the game can change over at any moment, one kernel at a time.

    prepare_in_background   the window: it never waits, and in the end has every kernel
    prepare_on_demand       scripts and commands: they load the kernels that are cached, and never wait for the others
    prepare                 benchmarks: they wait for every kernel
"""

import atexit
import contextlib
import importlib.util
import logging
import os
import sys
from collections.abc import Callable, Iterator

import numpy as np

from game.compute import cache, compiler, threads
from game.compute.background import Backlog, CompilerFailed, Kernel
from game.sim.base import kernels
from game.sim.base.errors import InputError, unknown

BACKENDS = ("numba", "numpy")
MOST_THREADS = 8

_chosen = False
_failure: str | None = None


def backend() -> str:
    """The name of the back end that has been chosen. With numba, some kernels may not be ready yet."""
    return "numba" if kernels.fast() else "numpy"


def wanted() -> str:
    """The back end that `FLOCKYARD_BACKEND` asks for, or else the best one installed."""
    name = _forced()
    if name and name not in BACKENDS:
        raise unknown("FLOCKYARD_BACKEND", name, BACKENDS)
    if name != "numpy" and importlib.util.find_spec("numba") is not None:
        return "numba"
    if name == "numba":
        raise InputError("FLOCKYARD_BACKEND is numba, but numba is not installed. Install it, or choose numpy.")
    return "numpy"


def _forced() -> str:
    return os.environ.get("FLOCKYARD_BACKEND", "").strip().lower()


def failure() -> str | None:
    """What the user was told, if numba is installed but has failed."""
    return _failure


def keep_freed_memory() -> None:
    """Make glibc keep the memory of freed arrays, so that each frame does not have to get it from the system again.

    glibc returns a large block to the system as soon as it is freed, unless it has already seen a larger one freed. So
    this allocates and frees one of 30 MB. It affects the whole process, so only the window calls it, never the API.
    """
    np.empty(30 * 2**20, np.uint8)


def prepare() -> None:
    """Compile every kernel now, so that no tick pays for it or runs without it."""
    global _chosen
    if not _chosen and wanted() == "numba":
        _use_kernels(_compile_now)
    _chosen = True
    if kernels.fast():
        _compile_now(kernels.KERNELS)


def prepare_on_demand(count: int | None = None) -> None:
    """Get each kernel when it is first wanted, to run on `count` threads. Until it is ready, numpy does its work.

    If `FLOCKYARD_BACKEND` asks for numba, wait for the kernel instead. A choice that has been made already stays.
    """
    global _chosen
    if not _chosen and wanted() == "numba":
        _use_kernels(_compile_now if _forced() else _load_or_ask_for, count)
    _chosen = True


def prepare_in_background() -> None:
    """Have a thread get every kernel that has been imported by now, beginning with those that are wanted."""
    global _chosen, _backlog
    _chosen = True
    if wanted() == "numba" and not _failure:
        _backlog.close()
        _backlog = Backlog(_compile_and_load)
        _use_kernels(_backlog.ask_for)
        _backlog.ask_for([each for each in kernels.KERNELS if not each.compiled], urgent=False)


def switch_to(name: str, count: int | None = None) -> None:
    """Use this back end from now on, on `count` threads. Every kernel imported so far is compiled, or this raises."""
    global _chosen
    if name == "numpy":
        kernels.use(None)
    else:
        _compile(kernels.KERNELS)
        _use_kernels(_compile_now, count)
    _chosen = True


def _use_kernels(request: Callable[[list[Kernel]], None], count: int | None = None) -> None:
    def thread_count() -> int:
        return count or min(compiler.cores(), MOST_THREADS)

    kernels.use(kernels.Engine(compiler.compiled, request, threads.share, threads.begin, thread_count))


def _compile(wanted: list[Kernel]) -> None:
    if waiting := [each for each in wanted if not each.compiled]:
        for each in waiting:
            each.compiled = compiler.compiled(each.source)
        cache.prune()


def _compile_now(wanted: list[Kernel]) -> None:
    with _falling_back_on_numpy(refuse=_forced() == "numba"):
        _announce_compiling(wanted)
        _compile(wanted)


def _load_or_ask_for(wanted: list[Kernel]) -> None:
    """Load each kernel that is in the cache, and ask for the others to be put there.

    The script's own thread does the loading. If another thread were inside numba when the script forks, as
    `multiprocessing` does, the new process would wait for ever for numba's lock.
    """
    with _falling_back_on_numpy():
        for each in wanted:
            if each in _compiled_elsewhere or (each not in _backlog and compiler.is_cached(each.source)):
                each.compiled = compiler.compiled(each.source)
            else:
                _backlog.ask_for([each])


def _compile_only(kernel: Kernel) -> None:
    with _falling_back_on_numpy():
        if _backlog.compile_elsewhere(kernel):
            _compiled_elsewhere.add(kernel)


def _compile_and_load(kernel: Kernel) -> None:
    with _falling_back_on_numpy():
        if compiler.is_cached(kernel.source) or _backlog.compile_elsewhere(kernel):
            kernel.compiled = compiler.compiled(kernel.source)


def _start_afresh() -> None:
    """A forked process has no copy of the backlog's thread, and must leave the parent's compiler alone."""
    global _backlog
    atexit.unregister(_backlog.close)
    _inherited.append(_backlog)  # kept, because discarding it would warn of a process that is still running
    _backlog = Backlog(_compile_only)


_backlog = Backlog(_compile_only)
_compiled_elsewhere: set[Kernel] = set()
_inherited: list[Backlog] = []
if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_start_afresh)


def _announce_compiling(wanted: list[Kernel]) -> None:
    """Say that kernels are being compiled, but only on a terminal, and only if some are not in the cache."""
    waiting = (each.source for each in wanted if not each.compiled)
    if sys.stderr and sys.stderr.isatty() and not all(map(compiler.is_cached, waiting)):
        print("Compiling the fast routines. This can take up to a minute, and is done only once.", file=sys.stderr)


@contextlib.contextmanager
def _falling_back_on_numpy(refuse: bool = False) -> Iterator[None]:
    """If the block fails, fall back on numpy. With `refuse`, raise an `InputError` instead.

    Every error is caught, because numba fails in many ways: a numpy that is too new for it, a blocked or damaged
    library, or a kernel that it rejects.
    """
    try:
        yield
    except Exception as error:
        reason = str(error) if isinstance(error, CompilerFailed) else compiler.summary(error)
        if refuse:
            raise InputError(f"FLOCKYARD_BACKEND is numba, but numba fails ({reason}).") from error
        _give_up(reason)


def _give_up(reason: str) -> None:
    global _failure
    kernels.use(None)
    _backlog.stop()
    if _failure is None:
        _failure = f"numba failed ({reason}). Flockyard carries on with numpy, which is slower but gives the same runs."
        logging.getLogger("flockyard").warning(_failure)
