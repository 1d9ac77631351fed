"""Operations that treat each lane by itself: conversions, operators, mathematics and `select`."""

import functools
import operator
from typing import Any

import numpy as np
from llvmlite import ir
from numba import extending, types
from numba.core.registry import cpu_target
from numba.core.typing import signature

from game.compute.simd.instructions import built_in, spread
from game.compute.simd.teaching import (
    NUMBERS,
    PacketType,
    common_type,
    is_float,
    is_signed,
    means,
    teach,
    type_arithmetic,
)
from game.sim.base import kernels, packets

# For each operator, its instruction for floats and its instruction for integers.
ARITHMETIC = {
    "add": ("fadd", "add"),
    "sub": ("fsub", "sub"),
    "mul": ("fmul", "mul"),
    "truediv": ("fdiv", None),
    "and": (None, "and_"),
    "or": (None, "or_"),
    "xor": (None, "xor"),
    "lshift": (None, "shl"),
    "rshift": (None, "lshr"),
}
COMPARISONS = {"lt": "<", "le": "<=", "eq": "==", "ne": "!=", "ge": ">=", "gt": ">"}
MATHEMATICS = {np.sqrt: "sqrt", np.rint: "rint", np.floor: "floor", np.abs: "fabs"}
CONVERSIONS = types.float32, types.float64, types.uint8, types.int32, types.uint32, types.int64


def _from_number(context: Any, builder: Any, source: Any, target: PacketType, value: Any) -> Any:
    return spread(builder, context.cast(builder, value, source, target.dtype), target.lanes)


def _from_packet(context: Any, builder: Any, source: PacketType, target: PacketType, value: Any) -> Any:
    grows = getattr(source.dtype, "bitwidth", 1) < target.dtype.bitwidth
    if is_float(source) and is_float(target):
        convert = builder.fpext if grows else builder.fptrunc
    elif is_float(source):
        convert = builder.fptosi if is_signed(target) else builder.fptoui
    elif is_float(target):
        convert = builder.sitofp if is_signed(source) else builder.uitofp
    elif grows:
        convert = builder.sext if is_signed(source) else builder.zext
    else:
        convert = builder.trunc
    return convert(value, context.get_value_type(target))


def _type_conversion(dtype: Any, *given: Any) -> Any:
    if len(given) == 1 and isinstance(given[0], PacketType):
        return signature(PacketType(dtype, given[0].lanes), *given)
    return None


def _type_comparison(*given: Any) -> Any:
    packet = common_type(*given)
    return packet and signature(PacketType(types.boolean, packet.lanes), packet, packet)


def _arithmetic(name: str, context: Any, builder: Any, call: Any, values: Any) -> Any:
    packet = call.return_type
    for_floats, for_integers = ARITHMETIC[name]
    instruction = for_floats if is_float(packet) else for_integers
    if instruction == "lshr" and is_signed(packet):
        instruction = "ashr"  # this shift keeps the sign
    assert instruction, f"a {packet} has no operator {name}"
    return getattr(builder, instruction)(*values)


def _comparison(sign: str, context: Any, builder: Any, call: Any, values: Any) -> Any:
    if is_float(call.args[0]):
        return (builder.fcmp_unordered if sign == "!=" else builder.fcmp_ordered)(sign, *values)
    return (builder.icmp_signed if is_signed(call.args[0]) else builder.icmp_unsigned)(sign, *values)


def _negative(context: Any, builder: Any, call: Any, values: Any) -> Any:
    return builder.fneg(*values) if is_float(call.return_type) else builder.neg(*values)


def _mathematics(name: str, context: Any, builder: Any, call: Any, values: Any) -> Any:
    return built_in(builder, name, values[0].type, *values)


for _kind in (*NUMBERS, types.IntegerLiteral, types.BooleanLiteral):
    extending.lower_cast(_kind, PacketType)(_from_number)
extending.lower_cast(PacketType, PacketType)(_from_packet)
for _name in ARITHMETIC:
    for _function in (getattr(operator, f"__{_name}__"), getattr(operator, f"i{_name}")):
        teach(_function, type_arithmetic, functools.partial(_arithmetic, _name), (PacketType, PacketType))
for _name, _sign in COMPARISONS.items():
    teach(getattr(operator, _name), _type_comparison, functools.partial(_comparison, _sign), (PacketType, PacketType))
for _function, _name in MATHEMATICS.items():
    teach(_function, type_arithmetic, functools.partial(_mathematics, _name), (PacketType,))
for _dtype in CONVERSIONS:  # numba's own emitter serves, since all it does is cast
    teach(types.NumberClass(_dtype), functools.partial(_type_conversion, _dtype), None)
teach(operator.neg, type_arithmetic, _negative, (PacketType,))


def _type_select(condition: Any, yes: Any, no: Any) -> Any:
    if isinstance(condition, PacketType):
        result = common_type(yes, no) or PacketType(_unified(yes, no), condition.lanes)
        return signature(result, condition, result, result)
    result = _unified(yes, no)
    return signature(result, types.boolean, result, result)


def _unified(first: Any, second: Any) -> Any:
    return cpu_target.typing_context.unify_types(first, second)


@means(kernels.select, _type_select)
def _select(context: Any, builder: Any, call: Any, condition: Any, yes: Any, no: Any) -> Any:
    return builder.select(condition, yes, no)


@means(packets.multiply_add, type_arithmetic)
def _multiply_add(context: Any, builder: Any, call: Any, *terms: Any) -> Any:
    return built_in(builder, "fmuladd", terms[0].type, *terms)


@means(packets.add_bytes, type_arithmetic)
def _add_bytes(context: Any, builder: Any, call: Any, *terms: Any) -> Any:
    vector = terms[0].type
    as_bytes = ir.VectorType(ir.IntType(8), vector.count * vector.element.width // 8)
    total = built_in(builder, "uadd.sat", as_bytes, *(builder.bitcast(each, as_bytes) for each in terms))
    return builder.bitcast(total, vector)
