"""Short runs of LLVM instructions that several emitters need. Each function adds them through a `builder`."""

from typing import Any

from llvmlite import ir
from numba.core import cgutils
from numba.core.registry import cpu_target

INDEX = ir.IntType(32)
WORD = cgutils.intp_t
BIT = ir.IntType(1)
AVX2_LANES = 8  # of 32 bits, in one register


def _has(feature: str) -> bool:
    """Whether the processor that the code is for has this set of instructions."""
    return f"+{feature}" in cpu_target.target_context.codegen().magic_tuple()[2].split(",")


def has_avx_512() -> bool:
    """Whether the code is for a processor with registers of 512 bits. Others have 256, or pairs of 128."""
    return _has("avx512vl")


def built_in(builder: Any, name: str, result: Any, *arguments: Any, suffix: str = "") -> Any:
    """Call one of LLVM's own functions. Its full name ends with the type of vector that it works on, as in "v16f32"."""
    vector = next(each.type for each in arguments if isinstance(each.type, ir.VectorType) and each.type.element != BIT)
    name = f"llvm.{name}.v{vector.count}{vector.element.intrinsic_name}{suffix}"
    kind = ir.FunctionType(result, [each.type for each in arguments])
    return builder.call(cgutils.get_or_insert_function(builder.module, kind, name), arguments)


def numbers_to(lanes: int, first: int = 0) -> Any:
    return ir.VectorType(INDEX, lanes)(list(range(first, first + lanes)))


def spread(builder: Any, value: Any, lanes: int) -> Any:
    """A vector with the same value in every lane."""
    blank = ir.VectorType(value.type, lanes)(ir.Undefined)
    return builder.shuffle_vector(builder.insert_element(blank, value, INDEX(0)), blank, ir.VectorType(INDEX, lanes)(0))


def lanes_of(builder: Any, vector: Any) -> list[Any]:
    return [builder.extract_element(vector, INDEX(lane)) for lane in range(vector.type.count)]


def vector_of(builder: Any, values: list[Any]) -> Any:
    vector = ir.VectorType(values[0].type, len(values))(ir.Undefined)
    for lane, value in enumerate(values):
        vector = builder.insert_element(vector, value, INDEX(lane))
    return vector


def permuted(builder: Any, vector: Any, order: Any) -> Any:
    """`vector[order]`. With AVX-512, LLVM makes one instruction of the last line. With AVX2 it often fails to."""
    is_32_bit = {vector.type.element, order.type.element} <= {INDEX, ir.FloatType()}
    if is_32_bit and vector.type.count % AVX2_LANES == 0 and _has("avx2") and not has_avx_512():
        whole = builder.bitcast(vector, order.type)
        found = [_looked_up(builder, _registers_of(builder, whole), each) for each in _registers_of(builder, order)]
        return builder.bitcast(joined(builder, found), vector.type)
    return vector_of(builder, [builder.extract_element(vector, lane) for lane in lanes_of(builder, order)])


def _registers_of(builder: Any, vector: Any) -> list[Any]:
    starts = range(0, vector.type.count, AVX2_LANES)
    return [builder.shuffle_vector(vector, vector, numbers_to(AVX2_LANES, start)) for start in starts]


def _looked_up(builder: Any, table: list[Any], order: Any) -> Any:
    """For AVX2: look up the lanes in each register of a table, and take each lane from the register that holds it."""
    kind = ir.FunctionType(order.type, [order.type, order.type])
    permute = cgutils.get_or_insert_function(builder.module, kind, "llvm.x86.avx2.permd")
    found = builder.call(permute, [table[0], order])
    for k in range(1, len(table)):
        is_here = builder.icmp_signed(">=", order, order.type(k * AVX2_LANES))
        found = builder.select(is_here, builder.call(permute, [table[k], order]), found)
    return found


def joined(builder: Any, vectors: list[Any]) -> Any:
    """One vector with the lanes of all of these. Their number must be a power of two."""
    while len(vectors) > 1:
        both = numbers_to(2 * vectors[0].type.count)
        vectors = [builder.shuffle_vector(vectors[k], vectors[k + 1], both) for k in range(0, len(vectors), 2)]
    return vectors[0]


def exchanged(builder: Any, first: Any, second: Any, block: int) -> list[Any]:
    """Cut two vectors into blocks of lanes, and swap each odd block of the first with an even block of the second.

    With blocks of one lane, `a b c d` and `A B C D` become `a A c C` and `b B d D`.
    """
    lanes = first.type.count
    even = [lanes + lane - block if lane & block else lane for lane in range(lanes)]
    odd = [lane + block for lane in even]
    return [builder.shuffle_vector(first, second, ir.VectorType(INDEX, lanes)(order)) for order in (even, odd)]


def bits_of(builder: Any, condition: Any) -> Any:
    """A word with a bit for each lane of a vector of conditions."""
    return builder.zext(builder.bitcast(condition, ir.IntType(condition.type.count)), WORD)
