"""Marks the few hot loops for numba, without importing it. `game.compute` does the compiling.

A `@kernel` is a loop that only ever runs compiled; its caller asks `fast()` and has a numpy path beside it.
A `@formula` is arithmetic that both paths share: numpy runs it on whole arrays, a kernel on one element at a time.
That is how the two back ends come to give the same bits.
"""

from collections.abc import Callable
from typing import Annotated, Any, Concatenate, Generic, NamedTuple, ParamSpec, TypeAlias, TypeVar

import numpy as np
from numpy.typing import NDArray

# A kernel's annotations are its numba signature, so nothing is ever compiled late, in the middle of play.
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
    catch_up: Callable[[], None]  # compiles the kernels that were imported late, or else switches kernels off
    share: Callable[[Callable[[int], object], range, int], None]  # see `kernel.split`
    begin: Callable[[Callable[[int], object], range, int], Callable[[], None]]  # see `kernel.begin`
    threads: int


_engine: Engine | None = None
_fast = False


def fast() -> bool:
    """Whether to call kernels. It can turn true at any moment, when the window's compiling ends."""
    if _fast and KERNELS and KERNELS[-1].compiled is None:
        _running().catch_up()  # now, while the caller can still take its numpy path
    return _fast


def use(engine: Engine | None) -> None:
    """Switch the kernels on, or off with None. Work that has already chosen them can still finish."""
    global _engine, _fast
    _engine = engine or _engine
    _fast = engine is not None


def _running() -> Engine:
    assert _engine is not None, "ask fast() before calling a kernel"
    return _engine


def threads() -> int:
    return _running().threads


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
            self.compiled = _running().compile(self.source)
        return self.compiled

    def split(self: "kernel[Concatenate[int, int, Q], R]", parts: int, *args: Q.args, **kwargs: Q.kwargs) -> None:
        """Call `kernel(part, parts, *args)` for every part, on all cores. Each part must write only its own share."""
        compiled = self._ready()
        _running().share(lambda part: compiled(part, parts, *args, **kwargs), range(parts), threads())

    def begin(
        self: "kernel[Concatenate[int, int, Q], R]", parts: int, *args: Q.args, **kwargs: Q.kwargs
    ) -> Callable[[], None]:
        """Start a `split` on the other cores, and return the function that joins in and finishes it."""
        compiled = self._ready()
        return _running().begin(lambda part: compiled(part, parts, *args, **kwargs), range(parts), threads())


def parts_for(items: int, worth: int, per_thread: int = 1) -> int:
    """How many parts to split `items` into, when a part is only worth a thread from `worth` items up.

    Several `per_thread` even out work that is uneven.
    """
    return max(1, min(items // worth, per_thread * threads()))


def formula(function: F) -> F:
    """Let kernels call this plain function, inlined; there it cannot allocate. It stays callable from Python."""
    FORMULAS.append(function)
    return function


@formula
def share_of(items: int, part: int, parts: int) -> tuple[Numeric, Numeric]:
    """The first item of one part, and the end. They are unsigned, which spares numba's test for negative indices."""
    return np.uint64(items * part // parts), np.uint64(items * (part + 1) // parts)


def select(condition: Numeric, yes: Numeric, no: Numeric) -> Numeric:
    """A formula's `yes if condition else no`."""
    return np.where(condition, yes, no)


def anywhere(condition: Numeric) -> bool:
    """A formula's test of whether any lane needs the work that follows."""
    return bool(np.any(condition))
