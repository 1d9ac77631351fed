"""A kernel's fingerprint is a hash of everything that it is made from. It is the kernel's key in the cache.

numba's own cache looks at the kernel's file alone, so it goes stale when a formula or a constant changes in another.
File names, line numbers, comments and docstrings are left out, so every copy of the same code has the same hash.
"""

import enum
import hashlib
import re
import typing
from collections.abc import Callable, Iterator
from types import CodeType, FunctionType, ModuleType
from typing import Any

import numpy as np

from game.sim.base import kernels


def fingerprint(source: Callable[..., Any], circumstances: object) -> str:
    """Hash a kernel's signature, its code, the code of every formula that it calls, and the constants that they use."""
    hints = typing.get_type_hints(source, include_extras=True).values()
    facts = [repr(circumstances), *map(_describe_hint, hints), *_describe_function(source, set())]
    return hashlib.sha256("\0".join(facts).encode()).hexdigest()[:16]


def _describe_hint(hint: Any) -> str:
    if not hasattr(hint, "_fields"):
        return repr(hint)
    fields = typing.get_type_hints(hint, include_extras=True)
    return f"{hint!r}{[(name, _describe_hint(each)) for name, each in fields.items()]}"


def _describe_function(function: Any, seen: set[object]) -> Iterator[str]:
    yield f"{function.__module__}.{function.__qualname__}"
    if function in seen:
        return
    seen.add(function)
    blocks = list(_code_blocks(function.__code__))
    names = [name for code in blocks for name in code.co_names]
    for code in blocks:
        yield repr((code.co_code, code.co_exceptiontable, code.co_names, code.co_varnames, code.co_argcount))
        constants = tuple(None if each is function.__doc__ else each for each in code.co_consts)
        yield from _describe(constants, names, seen)
    enclosed = tuple(cell.cell_contents for cell in function.__closure__ or ())
    used = tuple((name, function.__globals__[name]) for name in names if name in function.__globals__)
    yield from _describe((function.__defaults__, function.__kwdefaults__, enclosed, used), names, seen)


def _code_blocks(code: CodeType) -> Iterator[CodeType]:
    """A function's code, and that of the comprehensions and functions inside it."""
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _code_blocks(constant)


def _describe(value: Any, names: list[str], seen: set[object]) -> Iterator[str]:
    """Describe a value that a kernel uses.

    `names` are all the names in the kernel's code. Of a module or a class, only attributes with those names count.
    """
    if isinstance(value, FunctionType) and value in kernels.FORMULAS:
        yield from _describe_function(value, seen)
    elif isinstance(value, ModuleType | type):
        yield repr((value.__name__, getattr(value, "_fields", None) if isinstance(value, type) else None))
        if (visit := (value, *names)) not in seen:
            seen.add(visit)
            attributes = value.__members__ if isinstance(value, enum.EnumType) else vars(value)
            wanted = [name for name in (*names, "_field_defaults") if name in attributes]
            yield from _describe(tuple((name, attributes[name]) for name in wanted), names, seen)
    elif isinstance(value, tuple):
        yield repr((len(value), getattr(value, "_fields", None)))
        for each in value:
            yield from _describe(each, names, seen)
    elif isinstance(value, np.ndarray | np.generic):  # their `repr` leaves things out
        yield repr((value.dtype, value.shape, value.tobytes()))
    elif not isinstance(value, CodeType):
        yield re.sub(r" at 0x[0-9a-fA-F]+", "", repr(value))
