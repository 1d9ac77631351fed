"""Operations across the lanes of a packet: numbering them, picking one, and adding them up."""

import operator
from typing import Any

from numba import types
from numba.core import cgutils
from numba.core.typing import signature

from game.compute.simd.instructions import WORD, bits_of, built_in, exchanged, has_avx_512, joined, numbers_to
from game.compute.simd.teaching import PacketType, is_signed, means, teach
from game.sim.base import kernels, packets


def _type_lane(*given: Any) -> Any:
    return signature(given[0].dtype, given[0], types.intp) if isinstance(given[0], PacketType) else None


def _lane(context: Any, builder: Any, call: Any, values: Any) -> Any:
    return builder.extract_element(*values)


teach(operator.getitem, _type_lane, _lane, (PacketType, types.Integer))


def _type_register_lanes(*given: Any) -> Any:
    if not all(isinstance(each, types.Literal) for each in given):  # numba asks again, with the constants' values
        return None
    lanes = packets.register_lanes(*(each.literal_value for each in given))
    return signature(types.literal(2 * lanes if has_avx_512() else lanes), *given)


@means(packets.register_lanes, _type_register_lanes)
def _register_lanes(context: Any, builder: Any, call: Any, *given: Any) -> Any:
    return WORD(call.return_type.literal_value)


def _type_lane_numbers(lanes: Any) -> Any:
    return signature(PacketType(types.int32, lanes.literal_value), lanes) if isinstance(lanes, types.Literal) else None


@means(packets.lane_numbers, _type_lane_numbers)
def _lane_numbers(context: Any, builder: Any, call: Any, lanes: Any) -> Any:
    return numbers_to(call.return_type.lanes)


@means(packets.as_bits, lambda condition: signature(types.intp, condition))
def _as_bits(context: Any, builder: Any, call: Any, condition: Any) -> Any:
    return bits_of(builder, condition)


@means(packets.count, lambda condition: signature(types.intp, condition))
def _count(context: Any, builder: Any, call: Any, condition: Any) -> Any:
    return builder.ctpop(bits_of(builder, condition))


@means(kernels.anywhere, lambda condition: signature(types.boolean, condition))
def _anywhere(context: Any, builder: Any, call: Any, condition: Any) -> Any:
    is_packet = isinstance(call.args[0], PacketType)
    return cgutils.is_true(builder, bits_of(builder, condition) if is_packet else condition)


def _type_reduction(packet: PacketType) -> Any:
    return signature(packet.dtype, packet) if is_signed(packet) else None


@means(packets.total, _type_reduction)
def _total(context: Any, builder: Any, call: Any, packet: Any) -> Any:
    return built_in(builder, "vector.reduce.add", packet.type.element, packet)


@means(packets.totals, lambda several: signature(PacketType(several.dtype.dtype, packets.LANES), several))
def _totals(context: Any, builder: Any, call: Any, several: Any) -> Any:
    """Each round halves the number of vectors, and the number of lanes that each sum is spread over."""
    every = cgutils.unpack_tuple(builder, several)
    lanes = every[0].type.count
    every += [every[0].type(0)] * (packets.LANES - len(every))
    results = []
    for first in range(0, packets.LANES, lanes):
        vectors = every[first : first + lanes]
        while half := len(vectors) // 2:
            vectors = [builder.add(*exchanged(builder, vectors[k], vectors[k + half], half)) for k in range(half)]
        results += vectors
    return joined(builder, results)


@means(packets.least, _type_reduction)
def _least(context: Any, builder: Any, call: Any, packet: Any) -> Any:
    return built_in(builder, "vector.reduce.smin", packet.type.element, packet)
