"""Chooses the back end, and compiles and caches the numba kernels."""

import atexit
import contextlib
import functools
import hashlib
import importlib
import importlib.util
import os
import pkgutil
import platform
import shutil
import subprocess
import sys
import tempfile
import threading
import typing
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import numpy as np
import platformdirs

from game.compute import threads
from game.sim.base import kernels
from game.sim.base.errors import InputError, unknown

BACKENDS = ("numba", "numpy")
_SCALARS = {int: "int64", float: "float64", bool: "boolean", np.float32: "float32"}
_FILL_CACHE = (
    "import sys; sys.path.insert(0, sys.argv[1]); from game.compute import accelerator as a; a.fill_cache(sys.argv[2])"
)

_lock = threading.RLock()
_registered: set[Callable[..., Any]] = set()
_cache: Path | None = None
_chosen = False


def backend() -> str:
    """The back end at work now."""
    return "numba" if kernels.fast() else "numpy"


def wanted() -> str:
    """The back end that `FLOCKYARD_BACKEND` asks for, or else the best one installed."""
    name = os.environ.get("FLOCKYARD_BACKEND", "").strip().lower()
    if name and name not in BACKENDS:
        raise unknown("FLOCKYARD_BACKEND", name, BACKENDS)
    if name != "numpy" and importlib.util.find_spec("numba") is not None:
        return "numba"
    if name == "numba":
        raise InputError("FLOCKYARD_BACKEND is numba, but numba is not installed. Install it, or choose numpy.")
    return "numpy"


def keep_freed_memory() -> None:
    """For a process that is the game's own: spare its frames from paging their temporary arrays in afresh.

    glibc hands freed memory back to the system until it has seen a larger block freed, so one is freed here.
    """
    np.empty(30 * 2**20, np.uint8)


def prepare() -> None:
    """Compile now, so that no tick pays for it. Only the first call to this or `prepare_in_background` counts."""
    global _chosen
    if not _chosen and wanted() == "numba":
        try:
            switch_to("numba")
        except ImportError as error:  # installed but unusable, as with a numpy that is too new for it
            if os.environ.get("FLOCKYARD_BACKEND"):
                raise InputError(f"FLOCKYARD_BACKEND is numba, but numba fails to load: {error}") from error
    _chosen = True


def prepare_in_background() -> None:
    """Play on numpy while another process compiles, then change over. Both give the same bits, so nobody notices."""
    global _chosen
    if wanted() == "numba" and not all(each.compiled for each in _all_kernels()):
        kernels.use(None)
        command = [sys.executable, "-c", _FILL_CACHE, str(Path(__file__).parents[2]), str(_cache_folder())]
        child = subprocess.Popen(
            command, stdin=subprocess.DEVNULL, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
        )
        atexit.register(child.kill)
        threading.Thread(target=_switch_after, args=[child], daemon=True).start()
    _chosen = True


def _switch_after(child: "subprocess.Popen[bytes]") -> None:
    if child.wait() == 0:  # if numba failed there, the game stays on numpy
        switch_to("numba")


def switch_to(name: str, count: int | None = None) -> None:
    """Use this back end from now on, compiling every kernel imported so far."""
    global _chosen
    _chosen = True
    if name == "numpy":
        kernels.use(None)
        return
    numba = _numba()
    for each in list(kernels.KERNELS):
        each.compiled = each.compiled or _compile(each.source)
    kernels.use(kernels.Engine(_compile, threads.share, threads.begin, count or min(numba.config.NUMBA_NUM_THREADS, 8)))


def fill_cache(folder: str) -> None:
    """Compile every kernel into `folder`. This is the whole job of the background process."""
    global _cache
    _cache = Path(folder)
    if hasattr(os, "nice"):
        os.nice(5)
    _all_kernels()
    switch_to("numba")


def _all_kernels() -> list["kernels.kernel[..., Any]"]:
    os.environ.setdefault("PYGAME_HIDE_SUPPORT_PROMPT", "1")
    for package in ("game.sim", "game.render"):
        for module in pkgutil.walk_packages(importlib.import_module(package).__path__, f"{package}."):
            importlib.import_module(module.name)
    return kernels.KERNELS


@functools.cache
def _numba() -> Any:
    """Import numba, and teach it what `select` and `anywhere` mean for single numbers, and how to `glance`."""
    import numba.extending

    inline = {"jit_options": {"forceinline": True}}
    numba.extending.overload(kernels.select, strict=False, **inline)(lambda c, a, b: lambda c, a, b: a if c else b)
    numba.extending.overload(kernels.anywhere, strict=False, **inline)(lambda c: lambda c: c)
    glance = numba.extending.intrinsic(lambda context, signals, index: (signals.dtype(signals, index), _emit_glance))
    numba.extending.overload(threads.glance)(lambda signals, index: lambda signals, index: glance(signals, index))
    return numba


def _emit_glance(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    """An atomic load, since the compiler would move a plain one out of its loop. On x86 a `pause` comes first."""
    from llvmlite import ir

    if platform.machine().lower() in ("x86_64", "amd64"):
        builder.call(
            builder.module.declare_intrinsic("llvm.x86.sse2.pause", (), ir.FunctionType(ir.VoidType(), [])), []
        )
    signals = context.make_array(signature.args[0])(context, builder, arguments[0])
    return builder.load_atomic(builder.gep(signals.data, [arguments[1]]), "acquire", 4)


def _compile(source: Callable[..., Any]) -> Callable[..., Any]:
    """Compile one kernel, or load it from the cache. A damaged or unwritable cache costs time and nothing else."""
    numba = _numba()
    hints = typing.get_type_hints(source, include_extras=True)
    signature = tuple(_numba_type(hint) for name, hint in hints.items() if name != "return")
    jit = functools.partial(numba.njit, signature, nogil=True, error_model="numpy")
    with _lock:
        for function in set(kernels.FORMULAS) - _registered:
            # Without _nrt=False, every array passed to a formula is reference-counted on every call.
            numba.extending.register_jitable(forceinline=True, error_model="numpy", _nrt=False)(function)
            _registered.add(function)
        folder = _cache_folder() / f"{source.__name__}-{_fingerprint(source)}"
        users_folder, numba.config.CACHE_DIR = numba.config.CACHE_DIR, str(folder)
        try:
            compiled: Callable[..., Any] = jit(cache=True)(source)
        except Exception:
            shutil.rmtree(folder, ignore_errors=True)
            compiled = jit()(source)
        finally:
            numba.config.CACHE_DIR = users_folder
    return compiled


def _numba_type(hint: Any) -> Any:
    """The type that an annotation stands for: a scalar, an array, or a named tuple of those."""
    types = _numba().types
    if hint in _SCALARS:
        return getattr(types, _SCALARS[hint])
    if typing.get_origin(hint) is typing.Annotated:
        element, axes = hint.__metadata__
        return types.Array(getattr(types, element), axes, "C")
    fields = typing.get_type_hints(hint, include_extras=True).values()
    return types.BaseTuple.from_types([_numba_type(each) for each in fields], hint)


def _fingerprint(source: Callable[..., Any]) -> str:
    """A digest of the files that a kernel is made from. numba's own cache misses changes to all but the first."""
    digest = hashlib.sha256(os.environ.get("NUMBA_BOUNDSCHECK", "").encode() + Path(__file__).read_bytes())
    for file in sorted({function.__code__.co_filename for function in _reached_from(source)}):
        digest.update(Path(file).read_bytes())
    return digest.hexdigest()[:16]


def _reached_from(function: Callable[..., Any]) -> Iterator[Callable[..., Any]]:
    """The function and every formula that it calls by name, however indirectly."""
    yield function
    for name in function.__code__.co_names:
        callee = function.__globals__.get(name)
        if any(callee is each for each in kernels.FORMULAS):
            yield from _reached_from(typing.cast(Callable[..., Any], callee))


def _cache_folder() -> Path:
    """The user's cache folder if it can be written to, else a temporary one."""
    global _cache
    if _cache is None:
        folder = Path(os.environ.get("NUMBA_CACHE_DIR") or platformdirs.user_cache_path("flockyard", appauthor=False))
        with contextlib.suppress(OSError):
            folder.mkdir(parents=True, exist_ok=True)
            tempfile.TemporaryFile(dir=folder).close()
            _cache = folder
    if _cache is None:
        _cache = Path(tempfile.mkdtemp(prefix="flockyard-"))
        atexit.register(shutil.rmtree, _cache, ignore_errors=True)
    return _cache
