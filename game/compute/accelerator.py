"""Chooses the back end: numba wherever it works, and otherwise numpy."""

import atexit
import contextlib
import importlib
import importlib.util
import logging
import os
import subprocess
import sys
import threading
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from game.compute import cache, compiler, threads
from game.compute.processes import start_in_background
from game.sim.base import kernels
from game.sim.base.errors import InputError, unknown

BACKENDS = ("numba", "numpy")
MOST_THREADS = 8
_FILL_CACHE = """
import sys
sys.path.insert(0, sys.argv[1])
from game.compute import accelerator
accelerator.fill_cache(*sys.argv[2:])
"""

_chosen = False
_failure: str | None = None
_exiting = threading.Event()


def backend() -> str:
    """The name of the back end that is in use now."""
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
    """Compile now, so that no tick pays for it. Only the first call to this or `prepare_in_background` counts."""
    global _chosen
    if not _chosen and wanted() == "numba":
        with _falling_back_on_numpy(refuse=_forced() == "numba"):
            _announce_compiling()
            switch_to("numba")
    _chosen = True


def prepare_in_background() -> None:
    """Run on numpy while another process compiles, and then switch to numba. Both give exactly the same results.

    The kernels that are compiled are those that have been imported by now.
    """
    global _chosen
    _chosen = True
    if wanted() == "numpy" or _failure or all(each.compiled for each in kernels.KERNELS):
        return
    kernels.use(None)
    modules = sorted({each.source.__module__ for each in kernels.KERNELS} - {"__main__"})
    with _falling_back_on_numpy():
        # -P keeps the current folder off the path, where a random.py would be taken for Python's own.
        command = [sys.executable, "-P", "-c", _FILL_CACHE, str(Path(__file__).parents[2]), str(cache.folder())]
        child = start_in_background(
            [*command, *modules], subprocess.DEVNULL, subprocess.DEVNULL, stderr=subprocess.PIPE
        )
        atexit.register(child.kill)
        atexit.register(_exiting.set)  # this runs first, so that the kill is not reported as a failure
        threading.Thread(target=_switch_after, args=[child], daemon=True).start()


def _switch_after(child: "subprocess.Popen[bytes]") -> None:
    """Wait for the compiling process to end, and then switch to numba if it succeeded."""
    last_error = child.communicate()[1].decode(errors="replace").strip().rpartition("\n")[2]
    if _exiting.is_set():
        return
    if child.returncode:
        _give_up(last_error or f"the compiler ended with code {child.returncode}")
    else:
        with _falling_back_on_numpy():
            switch_to("numba")


def fill_cache(folder: str, *modules: str) -> None:
    """Compile the kernels of these modules into `folder`. This is the whole job of the background process."""
    cache.use(Path(folder))
    try:
        for module in modules:
            importlib.import_module(module)
        _compile_all()
    except Exception as error:
        sys.exit(_summary(error))


def switch_to(name: str, count: int | None = None) -> None:
    """Use this back end from now on, on `count` threads. Every kernel imported so far is compiled, or this raises."""
    global _chosen
    if name == "numpy":
        kernels.use(None)
    else:
        _compile_all()
        count = count or min(compiler.cores(), MOST_THREADS)
        kernels.use(kernels.Engine(compiler.compiled, _catch_up, threads.share, threads.begin, count))
    _chosen = True


def _compile_all() -> None:
    if waiting := [each for each in kernels.KERNELS if not each.compiled]:
        for each in waiting:
            each.compiled = compiler.compiled(each.source)
        cache.prune()


def _catch_up() -> None:
    """Compile the kernels that have been imported since the switch to numba."""
    with _falling_back_on_numpy(refuse=_forced() == "numba"):
        _announce_compiling()
        _compile_all()


def _announce_compiling() -> None:
    """Say that kernels are being compiled, but only on a terminal, and only if some are not in the cache."""
    waiting = (each.source for each in kernels.KERNELS if not each.compiled)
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
        if refuse:
            raise InputError(f"FLOCKYARD_BACKEND is numba, but numba fails ({_summary(error)}).") from error
        _give_up(_summary(error))


def _give_up(reason: str) -> None:
    global _failure
    kernels.use(None)
    if _failure is None:
        _failure = f"numba failed ({reason}). Flockyard carries on with numpy, which is slower but gives the same runs."
        logging.getLogger("flockyard").warning(_failure)


def _summary(error: Exception) -> str:
    first_line = str(error).strip().partition("\n")[0]
    return f"{type(error).__name__}: {first_line[:200]}"
