"""Compiles one kernel with numba, or loads it from the cache. numba is not imported until it is needed."""

import contextlib
import functools
import logging
import os
import shutil
import sys
import threading
import typing
from collections.abc import Callable
from pathlib import Path
from typing import Any, Self

import numpy as np

from game.compute import cache
from game.compute.fingerprint import fingerprint
from game.sim.base import kernels

Function = Callable[..., Any]

_SCALARS = {int: "int64", float: "float64", bool: "boolean", np.float32: "float32"}
# Nothing is called from C, and leaving out the wrapper for that saves a tenth of the time that compiling takes.
_SHARED_OPTIONS = {"error_model": "numpy", "no_cfunc_wrapper": True}
_KERNEL_OPTIONS = {**_SHARED_OPTIONS, "nogil": True}
# Without _nrt=False, every array passed to a formula is reference-counted on every call. That option and `magic_tuple`
# are private to numba, so tests/compute/test_cache.py checks that they still do their jobs.
_FORMULA_OPTIONS = {**_SHARED_OPTIONS, "forceinline": True, "_nrt": False}
_NUMBA_SETTINGS = ("BOUNDSCHECK", "OPT", "LOOP_VECTORIZE", "SLP_VECTORIZE", "DEBUGINFO_DEFAULT")  # these change code

_lock = threading.RLock()
_registered: set[Function] = set()
_has_reported = False


def compiled(source: Function) -> Function:
    """Compile a kernel, or load it from the cache. A damaged entry of the cache is made again."""
    hints = typing.get_type_hints(source, include_extras=True)
    with _lock:
        numba = _numba()
        for formula in set(kernels.FORMULAS) - _registered:
            numba.extending.register_jitable(**_FORMULA_OPTIONS)(formula)
            _registered.add(formula)
        signature = tuple(_numba_type(hint) for name, hint in hints.items() if name != "return")
        jit: Callable[..., Callable[[Function], Function]] = functools.partial(numba.njit, signature, **_KERNEL_OPTIONS)
        usual = numba.config.CACHE_LOCATOR_CLASSES
        numba.config.CACHE_LOCATOR_CLASSES = f"{__name__}.CacheLocator"
        try:
            with contextlib.suppress(Exception):
                return jit(cache=True)(source)
            shutil.rmtree(_entry(source), ignore_errors=True)
            try:
                return jit(cache=True)(source)
            except Exception as error:
                uncached = jit()(source)  # if the fault is the kernel's, this raises it
                _report_broken_cache(error)
                return uncached
        finally:
            numba.config.CACHE_LOCATOR_CLASSES = usual


def is_cached(source: Function) -> bool:
    """The first test is a quick one, which saves importing numba while the cache is empty."""
    return any(cache.folder().glob(f"{source.__name__}-*")) and any(_entry(source).glob("*.nbc"))


def summary(error: Exception) -> str:
    first_line = str(error).strip().partition("\n")[0]
    return f"{type(error).__name__}: {first_line[:200]}"


def _report_broken_cache(error: Exception) -> None:
    global _has_reported
    if not _has_reported:
        _has_reported = True
        message = f"The cache in {cache.folder()} does not work ({summary(error)}), so every start has to compile."
        logging.getLogger("flockyard").warning(message)


@functools.cache
def cores() -> int:
    """The number of cores that this process may use, unless `NUMBA_NUM_THREADS` gives another number."""
    return int(_numba().config.NUMBA_NUM_THREADS)


class CacheLocator:
    """Tells numba to cache a kernel under its fingerprint. By default numba goes by the source file alone."""

    def __init__(self, source: Function, file: str) -> None:
        self._folder = _entry(source)
        self._py_file = file  # numba names the file in its warnings

    @classmethod
    def from_function(cls, source: Function, file: str) -> Self:
        locator = cls(source, file)
        locator.ensure_cache_path()
        return locator

    def ensure_cache_path(self) -> None:
        self._folder.mkdir(parents=True, exist_ok=True)
        with contextlib.suppress(OSError):
            os.utime(self._folder)  # marks the folder as in use, so that `cache.prune` keeps it

    def get_cache_path(self) -> str:
        return str(self._folder)

    def get_source_stamp(self) -> str:
        return self._folder.name

    def get_disambiguator(self) -> str:
        return "0"


def _entry(source: Function) -> Path:
    return cache.folder() / f"{source.__name__}-{fingerprint(source, _circumstances())}"


@functools.cache
def _circumstances() -> object:
    """Everything that affects a kernel's machine code, apart from its own source: versions, processor and options."""
    numba = _numba()
    versions = sys.version, np.__version__, numba.__version__, sys.modules["llvmlite"].__version__
    processor = numba.core.registry.cpu_target.target_context.codegen().magic_tuple()
    settings = [getattr(numba.config, name, None) for name in _NUMBA_SETTINGS]
    built_ins = sys.modules["game.compute.simd"].source()
    return versions, processor, settings, built_ins, _SCALARS, _KERNEL_OPTIONS, _FORMULA_OPTIONS


@functools.cache
def _numba() -> Any:
    """Import numba, and teach it about packets, `select` and `anywhere`."""
    import numba.extending

    import game.compute.simd  # noqa: F401

    return numba


def _numba_type(hint: Any) -> Any:
    """The type that an annotation stands for: a scalar, an array, or a named tuple of those."""
    types = _numba().types
    if hint in _SCALARS:
        return getattr(types, _SCALARS[hint])
    if typing.get_origin(hint) is typing.Annotated:
        element, axes, *flags = hint.__metadata__
        return types.Array(getattr(types, element), axes, "C", readonly="read-only" in flags)
    fields = typing.get_type_hints(hint, include_extras=True).values()
    return types.BaseTuple.from_types([_numba_type(each) for each in fields], hint)
