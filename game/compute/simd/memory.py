"""Operations that load packets from arrays, and store them."""

import functools
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.core.typing import signature

from game.compute.simd.instructions import (
    INDEX,
    WORD,
    bits_of,
    built_in,
    exchanged,
    has_avx_512,
    joined,
    lanes_of,
    numbers_to,
    permuted,
    spread,
    vector_of,
)
from game.compute.simd.teaching import Function, PacketType, means
from game.sim.base import packets

# For each way to choose among 8 lanes: the numbers of the chosen ones, and then of the others.
CHOSEN_FIRST = np.argsort(~np.arange(256)[:, None] >> np.arange(8) & 1, stable=True).astype(np.uint8)


class _Row:
    """Emits loads and stores of vectors in a row of items. With `NUMBA_BOUNDSCHECK`, it checks each of them."""

    def __init__(self, context: Any, builder: Any, kind: Any, array: Any, lanes: int) -> None:
        assert (kind.ndim, kind.layout) == (1, "C"), "a packet needs a row whose items lie side by side"
        self._context = context
        self._builder = builder
        self._array = context.make_array(kind)(context, builder, array)
        self._vector = context.get_value_type(PacketType(kind.dtype, lanes))

    def load(self, start: Any, items: Any = None) -> Any:
        address = self._address(start, items)
        if items is None:
            return self._builder.load(address, align=1, typ=self._vector)
        arguments = address, INDEX(1), self._first_lanes(items), self._vector(None)
        return built_in(self._builder, "masked.load", self._vector, *arguments, suffix=".p0")

    def store(self, start: Any, packet: Any, items: Any = None) -> None:
        assert packet.type == self._vector, "a packet must have the type of the row that it is stored in"
        address = self._address(start, items)
        if items is None:
            self._builder.store(packet, address, align=1)
        else:
            arguments = packet, address, INDEX(1), self._first_lanes(items)
            built_in(self._builder, "masked.store", ir.VoidType(), *arguments, suffix=".p0")

    def _first_lanes(self, items: Any) -> Any:
        limit = spread(self._builder, self._builder.trunc(items, INDEX), self._vector.count)
        return self._builder.icmp_signed("<", numbers_to(self._vector.count), limit)

    def _address(self, start: Any, items: Any) -> Any:
        builder = self._builder
        if self._context.enable_boundscheck:
            lanes = WORD(self._vector.count)
            used = lanes if items is None else builder.select(builder.icmp_signed("<", items, lanes), items, lanes)
            is_beyond = builder.icmp_signed(">", builder.add(start, used), self._array.nitems)
            is_outside = builder.or_(cgutils.is_neg_int(builder, start), is_beyond)
            with builder.if_then(builder.and_(is_outside, cgutils.is_true(builder, used))):
                self._context.call_conv.return_user_exc(builder, IndexError, ("a packet is out of bounds",))
        return builder.bitcast(builder.gep(self._array.data, [start]), self._vector.as_pointer())


def _whole_or_masked(builder: Any, lanes: int, limits: list[Any], emit: Function) -> Any:
    """Call `emit()` for the case that every limit is `lanes` or more, and `emit(*limits)` for the other case.

    Loads and stores with a mask would serve for both, but they are slow on some processors.
    """
    is_whole = functools.reduce(builder.and_, (builder.icmp_signed(">=", each, WORD(lanes)) for each in limits))
    results = []
    with builder.if_else(is_whole, likely=True) as cases:
        for case, arguments in zip(cases, ([], limits), strict=True):
            with case:
                results.append((emit(*arguments), builder.block))
    if results[0][0] is None:
        return None
    result = builder.phi(results[0][0].type)
    for value, block in results:
        result.add_incoming(value, block)
    return result


def _type_load(array: Any, start: Any, lanes: Any, *items: Any) -> Any:
    if not isinstance(lanes, types.Literal):  # numba asks again, with the values of the constants
        return None
    return signature(PacketType(array.dtype, lanes.literal_value), array, types.intp, lanes, *[types.intp] * len(items))


def _type_store(array: Any, *others: Any) -> Any:
    return signature(types.none, array, *(each if isinstance(each, PacketType) else types.intp for each in others))


@means(packets.load, _type_load)
def _load(context: Any, builder: Any, call: Any, array: Any, start: Any, lanes: Any) -> Any:
    return _Row(context, builder, call.args[0], array, call.return_type.lanes).load(start)


@means(packets.store, _type_store)
def _store(context: Any, builder: Any, call: Any, array: Any, start: Any, packet: Any) -> None:
    _Row(context, builder, call.args[0], array, packet.type.count).store(start, packet)


@means(packets.load_some, _type_load)
def _load_some(context: Any, builder: Any, call: Any, array: Any, start: Any, lanes: Any, items: Any) -> Any:
    row = _Row(context, builder, call.args[0], array, call.return_type.lanes)
    return _whole_or_masked(builder, call.return_type.lanes, [items], functools.partial(row.load, start))


@means(packets.store_some, _type_store)
def _store_some(context: Any, builder: Any, call: Any, array: Any, start: Any, packet: Any, items: Any) -> None:
    row = _Row(context, builder, call.args[0], array, packet.type.count)
    _whole_or_masked(builder, packet.type.count, [items], functools.partial(row.store, start, packet))


@means(packets.store_chosen, _type_store)
def _store_chosen(context: Any, builder: Any, call: Any, array: Any, start: Any, packet: Any, condition: Any) -> None:
    """This takes one register at a time. LLVM's own code for a packet of several registers can crash."""
    lanes = packet.type.count
    width = min(lanes, 512 // call.args[0].dtype.bitwidth if has_avx_512() else 8)
    row = _Row(context, builder, call.args[0], array, width)
    for first in range(0, lanes, width):
        some, chosen = (builder.shuffle_vector(each, each, numbers_to(width, first)) for each in (packet, condition))
        if has_avx_512():  # it has an instruction for this
            row.store(start, built_in(builder, "experimental.vector.compress", some.type, some, chosen, some.type(0)))
        else:
            row.store(start, permuted(builder, some, _chosen_first(context, builder, chosen)))
        start = builder.add(start, builder.ctpop(bits_of(builder, chosen)))


def _chosen_first(context: Any, builder: Any, chosen: Any) -> Any:
    """Look up the order of lanes in `CHOSEN_FIRST`."""
    table = context.insert_const_bytes(builder.module, CHOSEN_FIRST.tobytes(), "chosen_first")
    address = builder.gep(builder.bitcast(table, WORD.as_pointer()), [bits_of(builder, chosen)])
    as_bytes = ir.VectorType(ir.IntType(8), chosen.type.count)
    order = builder.load(builder.bitcast(address, as_bytes.as_pointer()), align=1, typ=as_bytes)
    return builder.zext(order, ir.VectorType(INDEX, chosen.type.count))


@means(packets.gather, lambda array, indices: signature(PacketType(array.dtype, indices.lanes), array, indices))
def _gather(context: Any, builder: Any, call: Any, array: Any, indices: Any) -> Any:
    """A table that fits in one packet is loaded whole. Many processors can then look up all the lanes in one step."""
    lanes = indices.type.count
    memory = context.make_array(call.args[0])(context, builder, array)

    def emit(items: Any = None) -> Any:
        if items is not None:
            table = _Row(context, builder, call.args[0], array, lanes).load(WORD(0), items)
            return permuted(builder, table, builder.and_(indices, indices.type(lanes - 1)))
        single = _Row(context, builder, call.args[0], array, 1)
        found = [single.load(builder.zext(index, WORD)) for index in lanes_of(builder, indices)]
        return vector_of(builder, [builder.extract_element(each, INDEX(0)) for each in found])

    return _whole_or_masked(builder, lanes + 1, [memory.nitems], emit)


def _rows_of_tile(builder: Any, start: Any, pitch: Any, columns: Any = None, rows: Any = None) -> list[tuple[Any, Any]]:
    """Where each row of a tile starts, and how many of its items are used. That is None for all of them."""
    found = []
    for row in map(WORD, range(packets.TILE)):
        items = None if columns is None else builder.select(builder.icmp_signed("<", row, rows), columns, WORD(0))
        found.append((builder.add(start, builder.mul(pitch, row)), items))
    return found


def _type_load_tile(array: Any, *numbers: Any) -> Any:
    return signature(PacketType(array.dtype, packets.LANES), array, *[types.intp] * len(numbers))


@means(packets.load_tile, _type_load_tile)
def _load_tile(context: Any, builder: Any, call: Any, array: Any, start: Any, pitch: Any, *size: Any) -> Any:
    row = _Row(context, builder, call.args[0], array, packets.TILE)

    def emit(*size: Any) -> Any:
        return joined(builder, [row.load(*each) for each in _rows_of_tile(builder, start, pitch, *size)])

    return _whole_or_masked(builder, packets.TILE, list(size), emit)


@means(packets.store_tile, _type_store)
def _store_tile(context: Any, builder: Any, call: Any, array: Any, start: Any, pitch: Any, *others: Any) -> None:
    row = _Row(context, builder, call.args[0], array, packets.TILE)
    *size, tile = others

    def emit(*size: Any) -> None:
        for k, (first, items) in enumerate(_rows_of_tile(builder, start, pitch, *size)):
            row.store(first, builder.shuffle_vector(tile, tile, numbers_to(packets.TILE, k * packets.TILE)), items)

    _whole_or_masked(builder, packets.TILE, size, emit)


@means(packets.transpose, lambda square: signature(types.none, square))
def _transpose(context: Any, builder: Any, call: Any, square: Any) -> None:
    """Eklundh's method (1972): swap the top right and bottom left quarters, and then do so within each quarter."""
    lanes = packets.LANES
    memory = _Row(context, builder, call.args[0], square, lanes)
    rows = [memory.load(WORD(k * lanes)) for k in range(lanes)]
    block = lanes
    while block := block // 2:
        for k in range(lanes):
            if not k & block:
                rows[k], rows[k + block] = exchanged(builder, rows[k], rows[k + block], block)
    for k, row in enumerate(rows):
        memory.store(WORD(k * lanes), row)


@means(packets.prefetch, lambda array, index: signature(types.none, array, types.intp))
def _prefetch(context: Any, builder: Any, call: Any, array: Any, index: Any) -> None:
    address = builder.gep(context.make_array(call.args[0])(context, builder, array).data, [index])
    arguments = [builder.bitcast(address, cgutils.voidptr_t), INDEX(0), INDEX(3), INDEX(1)]  # to read, soon, as data
    kind = ir.FunctionType(ir.VoidType(), [each.type for each in arguments])
    builder.call(cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0"), arguments)
