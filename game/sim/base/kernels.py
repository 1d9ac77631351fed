"""Marks the few loops that need to be fast, so that numba can compile them. `game.compute` does the compiling.

The game has two back ends: numba, which compiles Python loops to machine code, and numpy, which works without numba.

- A `@kernel` is a loop that only ever runs compiled. Its caller first asks `fast(the_kernel)`, and uses numpy if that
  is false. Asking is also what gets a kernel compiled, so those that a world needs are ready first.
- A `@formula` is arithmetic that both back ends share. numpy runs it on whole arrays, and a kernel runs it on one
  element at a time. That is why the two back ends give the same bits.

A `flat` argument is true in a 2D world. A loop *vectorises* if the compiler can make it work on several numbers at
once, with SIMD instructions. The busiest kernels do not leave that to the compiler: see packets.py. This module does
not import numba.
"""

import functools
from collections.abc import Callable
from typing import Annotated, Any, Concatenate, Generic, NamedTuple, ParamSpec, TypeAlias, TypeVar

import numpy as np
from numpy.typing import NDArray

# A kernel's annotations are its numba signature, so it can be compiled before play starts.
# The digit is the number of axes. Arrays must be C-contiguous and writable. Scalars: int, float, bool, np.float32.
# A `NamedTuple` of any of these gives a name to arguments that belong together.
Floats1: TypeAlias = Annotated[NDArray[np.float32], "float32", 1]
Floats2: TypeAlias = Annotated[NDArray[np.float32], "float32", 2]
ReadOnlyFloats2: TypeAlias = Annotated[NDArray[np.float32], "float32", 2, "read-only"]  # it need not be writable
Floats3: TypeAlias = Annotated[NDArray[np.float32], "float32", 3]
Doubles1: TypeAlias = Annotated[NDArray[np.float64], "float64", 1]
Doubles2: TypeAlias = Annotated[NDArray[np.float64], "float64", 2]
Ints1: TypeAlias = Annotated[NDArray[np.int32], "int32", 1]
Ints2: TypeAlias = Annotated[NDArray[np.int32], "int32", 2]
Bools1: TypeAlias = Annotated[NDArray[np.bool_], "boolean", 1]
Bytes1: TypeAlias = Annotated[NDArray[np.uint8], "uint8", 1]
Bytes3: TypeAlias = Annotated[NDArray[np.uint8], "uint8", 3]
Pixels1: TypeAlias = Annotated[NDArray[np.uint32], "uint32", 1]
Pixels2: TypeAlias = Annotated[NDArray[np.uint32], "uint32", 2]

Numeric: TypeAlias = Any  # what a formula works on: one number in a kernel, an array of them in numpy

P = ParamSpec("P")
Q = ParamSpec("Q")
R = TypeVar("R")
F = TypeVar("F", bound=Callable[..., Any])

KERNELS: list["kernel[..., Any]"] = []
FORMULAS: list[Callable[..., Any]] = []


class Engine(NamedTuple):
    """What compiles and runs the kernels."""

    compile: Callable[[Callable[..., Any]], Callable[..., Any]]
    request: Callable[[list["kernel[..., Any]"]], None]  # gets these compiled, now or later, or switches kernels off
    share: Callable[[Callable[[int], object], range, int], None]  # see `kernel.split`
    begin: Callable[[Callable[[int], object], range, int], Callable[[], None]]  # see `kernel.begin`
    threads: Callable[[], int]


_engine: Engine | None = None
_is_on = False


def fast(*needed: "kernel[..., Any]") -> bool:
    """Whether these kernels can be called. This can become true at any moment, as they compile in the background."""
    for each in needed:
        if each.compiled is None and _is_on:
            _running().request([each for each in needed if each.compiled is None])
            return _is_on and all(each.compiled for each in needed)
    return _is_on


def fast_in(package: str) -> bool:
    """`fast` for all the kernels of a package or a module."""
    return fast(*_defined_in(package, len(KERNELS)))


@functools.cache
def _defined_in(package: str, imported: int) -> list["kernel[..., Any]"]:
    return [each for each in KERNELS[:imported] if each.source.__module__.startswith(package)]


def use(engine: Engine | None) -> None:
    """Switch the kernels on, or off with None. Code that `fast` has already said yes to can still call them."""
    global _engine, _is_on
    _engine = engine or _engine
    _is_on = engine is not None


def _running() -> Engine:
    assert _engine is not None, "ask fast() before calling a kernel"
    return _engine


def threads() -> int:
    return _running().threads()


class kernel(Generic[P, R]):
    """Decorates a loop that numba compiles. It releases Python's global lock (the GIL), so several cores can run it."""

    def __init__(self, source: Callable[P, R]) -> None:
        self.source = source
        self.compiled: Callable[P, R] | None = None
        KERNELS.append(self)

    def __call__(self, *args: P.args, **kwargs: P.kwargs) -> R:
        return self._ready()(*args, **kwargs)

    def _ready(self) -> Callable[P, R]:
        if self.compiled is None:
            self.compiled = _running().compile(self.source)
        return self.compiled

    def split(self: "kernel[Concatenate[int, int, Q], R]", parts: int, *args: Q.args, **kwargs: Q.kwargs) -> None:
        """Call `kernel(part, parts, *args)` for every part, on all cores. Each part must write only its own share."""
        compiled = self._ready()
        _running().share(lambda part: compiled(part, parts, *args, **kwargs), range(parts), threads())

    def begin(
        self: "kernel[Concatenate[int, int, Q], R]", parts: int, *args: Q.args, **kwargs: Q.kwargs
    ) -> Callable[[], None]:
        """Start a `split` on the other cores. Return a function that helps with the rest and waits until it is done."""
        compiled = self._ready()
        return _running().begin(lambda part: compiled(part, parts, *args, **kwargs), range(parts), threads())


def parts_for(items: int, worth: int, per_thread: int = 1) -> int:
    """How many parts to split `items` into, so that each part has at least `worth` items.

    If some items take longer than others, several parts `per_thread` spread the work more evenly.
    """
    return max(1, min(items // worth, per_thread * threads()))


def formula(function: F) -> F:
    """Let kernels call this function as well as Python. In a kernel it is inlined, and cannot allocate arrays."""
    FORMULAS.append(function)
    return function


@formula
def share_of(items: int, part: int, parts: int) -> tuple[Numeric, Numeric]:
    """The range [first, end) of the items of one part. Both are unsigned, so numba skips its test for negatives."""
    return np.uint64(items * part // parts), np.uint64(items * (part + 1) // parts)


def select(condition: Numeric, yes: Numeric, no: Numeric) -> Numeric:
    """`yes if condition else no`, in a form that works on arrays as well as on single numbers."""
    return np.where(condition, yes, no)


def anywhere(condition: Numeric) -> bool:
    """Whether a condition holds for any element. A formula uses this to skip work that no element needs."""
    return bool(np.any(condition))
