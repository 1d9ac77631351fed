"""Teaches numba about packets. `game/sim/base/packets.py` says what they are, and what each function must do.

A packet becomes a vector type of LLVM, which is the compiler behind numba. numba needs two things for each function:
a *typer*, which gives the type of its result, and an *emitter*, which adds its LLVM instructions to the kernel.
Importing this package registers them all, along with `select` and `anywhere` for single numbers.
"""

import inspect

from game.compute.simd import arithmetic, bits, instructions, lanes, memory, teaching


def source() -> str:
    """All the code of this package. It is part of every kernel's fingerprint."""
    return "".join(map(inspect.getsource, (arithmetic, bits, instructions, lanes, memory, teaching)))
