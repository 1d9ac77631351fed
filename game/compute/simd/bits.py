"""Lets a kernel loop over the bits of a number, with `for position in packets.set_bits(bits)`."""

from typing import Any

from numba import extending, types
from numba.core import cgutils, imputils
from numba.core.typing import signature

from game.compute.simd.instructions import WORD
from game.compute.simd.teaching import means
from game.sim.base import packets


class BitsLeft(types.SimpleIteratorType):  # type: ignore[misc]
    """The type of the iterator. It points to a word that holds the bits that it has not yet visited."""

    def __init__(self) -> None:
        super().__init__("bits_left", types.intp)


@extending.register_model(BitsLeft)
class BitsLeftModel(extending.models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, models: Any, kind: BitsLeft) -> None:
        super().__init__(models, kind, WORD.as_pointer())


@means(packets.set_bits, lambda bits: signature(BitsLeft(), types.intp))
def _set_bits(context: Any, builder: Any, call: Any, bits: Any) -> Any:
    return cgutils.alloca_once_value(builder, bits)


def _next_bit(context: Any, builder: Any, call: Any, values: Any, result: Any) -> None:
    """Give the position of the lowest bit, which is the number of zeros below it, and clear that bit."""
    bits = builder.load(values[0])
    result.set_valid(cgutils.is_true(builder, bits))
    result.yield_(builder.cttz(bits, cgutils.false_bit))
    builder.store(builder.and_(bits, builder.sub(bits, WORD(1))), values[0])


extending.lower_builtin("iternext", BitsLeft)(imputils.iternext_impl(imputils.RefType.UNTRACKED)(_next_bit))
