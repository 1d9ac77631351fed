"""Short runs of LLVM instructions that several emitters need. Each function adds them through a `builder`."""

from typing import Any

from llvmlite import ir
from numba.core import cgutils
from numba.core.registry import cpu_target

INDEX = ir.IntType(32)
WORD = cgutils.intp_t
BIT = ir.IntType(1)


def has_avx_512() -> bool:
    """Whether the code is for a processor with registers of 512 bits. Others have 256, or pairs of 128."""
    return "+avx512vl" in cpu_target.target_context.codegen().magic_tuple()[2]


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
    """`vector[order]`. LLVM knows this pattern, and makes one instruction of it if the processor has one."""
    return vector_of(builder, [builder.extract_element(vector, lane) for lane in lanes_of(builder, order)])


def joined(builder: Any, vectors: list[Any]) -> Any:
    """One vector with the lanes of all of these. Their number must be a power of two."""
    while len(vectors) > 1:
        both = numbers_to(2 * vectors[0].type.count)
        vectors = [builder.shuffle_vector(vectors[k], vectors[k + 1], both) for k in range(0, len(vectors), 2)]
    return vectors[0]


def interleaved(builder: Any, first: Any, second: Any) -> list[Any]:
    """Two vectors, which hold the lanes of these two in turn."""
    lanes = first.type.count
    order = [lane // 2 + lane % 2 * lanes for lane in range(2 * lanes)]
    halves = order[:lanes], order[lanes:]
    return [builder.shuffle_vector(first, second, ir.VectorType(INDEX, lanes)(half)) for half in halves]


def bits_of(builder: Any, condition: Any) -> Any:
    """A word with a bit for each lane of a vector of conditions."""
    return builder.zext(builder.bitcast(condition, ir.IntType(condition.type.count)), WORD)
