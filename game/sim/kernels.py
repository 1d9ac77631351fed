"""Marks the few hot loops for numba, without importing it. `game.accelerator` does the compiling.

A `@kernel` is a loop that only ever runs compiled; its caller asks `fast()` and has a numpy path beside it.
A `@formula` is arithmetic that both paths share: numpy runs it on whole arrays, a kernel on one element at a time.
That is how the two back ends come to give the same bits.
"""

import os
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Annotated, Any, Concatenate, Generic, ParamSpec, TypeAlias, TypeVar

import numpy as np
from numpy.typing import NDArray

# A kernel's annotations are its numba signature, so nothing is ever compiled late, in the middle of play.
# The digit is the number of axes. Arrays must be C-contiguous and writable. Scalars: int, float, bool, np.float32.
Floats1: TypeAlias = Annotated[NDArray[np.float32], "float32[::1]"]
Floats2: TypeAlias = Annotated[NDArray[np.float32], "float32[:, ::1]"]
Floats3: TypeAlias = Annotated[NDArray[np.float32], "float32[:, :, ::1]"]
Doubles1: TypeAlias = Annotated[NDArray[np.float64], "float64[::1]"]
Doubles2: TypeAlias = Annotated[NDArray[np.float64], "float64[:, ::1]"]
Ints1: TypeAlias = Annotated[NDArray[np.int32], "int32[::1]"]
Ints2: TypeAlias = Annotated[NDArray[np.int32], "int32[:, ::1]"]
Bytes1: TypeAlias = Annotated[NDArray[np.uint8], "uint8[::1]"]
Bytes2: TypeAlias = Annotated[NDArray[np.uint8], "uint8[:, ::1]"]
Bytes3: TypeAlias = Annotated[NDArray[np.uint8], "uint8[:, :, ::1]"]
Pixels1: TypeAlias = Annotated[NDArray[np.uint32], "uint32[::1]"]
Pixels2: TypeAlias = Annotated[NDArray[np.uint32], "uint32[:, ::1]"]

Lanes: TypeAlias = Any  # what a formula works on: one number in a kernel, an array of them in numpy

P = ParamSpec("P")
Q = ParamSpec("Q")
R = TypeVar("R")
F = TypeVar("F", bound=Callable[..., Any])

KERNELS: list["kernel[..., Any]"] = []
FORMULAS: list[Callable[..., Any]] = []

_compiler: Callable[[Callable[..., Any]], Callable[..., Any]] | None = None
_threads = 1
_pool: ThreadPoolExecutor | None = None


def fast() -> bool:
    """Whether kernels may be called. It can turn true at any moment, when the window's compiling ends."""
    return _compiler is not None


def use(compiler: Callable[[Callable[..., Any]], Callable[..., Any]] | None, threads: int = 1) -> None:
    """Switch the kernels on, with the function that compiles one, or off with None."""
    global _compiler, _threads
    _threads, _compiler = threads, compiler
    _forget_pool()


def threads() -> int:
    return _threads


def _forget_pool() -> None:
    global _pool
    _pool = None


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_forget_pool)  # a forked child has none of the pool's threads


class kernel(Generic[P, R]):
    """Decorates a loop that numba compiles. It releases the GIL, so that `split` can run it on several cores."""

    def __init__(self, source: Callable[P, R]) -> None:
        self.source = source
        self.compiled: Callable[P, R] | None = None
        KERNELS.append(self)

    def __call__(self, *args: P.args, **kwargs: P.kwargs) -> R:
        return self._ready()(*args, **kwargs)

    def _ready(self) -> Callable[P, R]:
        if self.compiled is None:
            assert _compiler is not None, "ask fast() before calling a kernel"
            self.compiled = _compiler(self.source)
        return self.compiled

    def split(self: "kernel[Concatenate[int, int, Q], R]", parts: int, *args: Q.args, **kwargs: Q.kwargs) -> None:
        """Call `kernel(part, parts, *args)` for every part, on all cores. Each part must write only its own share.

        Plain threads stand in for numba's `parallel=True`, which compiles slowly, dies in forked children and
        aborts when two Python threads enter it. Whichever thread is free takes the next part.
        """
        global _pool
        compiled, todo = self._ready(), iter(range(parts))

        def work() -> None:
            for part in todo:
                compiled(part, parts, *args, **kwargs)

        helpers = []
        if (spare := min(parts, _threads) - 1) > 0:
            pool = _pool = _pool or ThreadPoolExecutor(_threads - 1, "kernel")
            helpers = [pool.submit(work) for _ in range(spare)]
        work()
        for helper in helpers:
            if not helper.cancel():
                helper.result()


def parts_for(items: int, worth: int) -> int:
    """How many parts to split `items` into, when a part is only worth a thread from `worth` items up."""
    return max(1, min(items // worth, 2 * _threads if _threads > 1 else 1))


def formula(function: F) -> F:
    """Let kernels call this plain function, inlined; there it cannot allocate. It stays callable from Python."""
    FORMULAS.append(function)
    return function


def select(condition: Lanes, yes: Lanes, no: Lanes) -> Lanes:
    """A formula's `yes if condition else no`."""
    return np.where(condition, yes, no)


def anywhere(condition: Lanes) -> bool:
    """A formula's test of whether any lane needs the work that follows."""
    return bool(np.any(condition))
