"""Teaches numba about packets. `game/sim/base/packets.py` says what they are, and what each function must do.

A packet becomes a vector type of LLVM, which is the compiler behind numba. numba needs two things for each function:
a *typer*, which gives the type of its result, and an *emitter*, which adds its LLVM instructions to the kernel.
"""

import functools
import operator
from collections.abc import Callable
from typing import Any

import numpy as np
from llvmlite import ir
from numba import extending, types
from numba.core import cgutils, typeconv
from numba.core.registry import cpu_target
from numba.core.typing import signature, templates

from game.sim.base import kernels, packets

Function = Callable[..., Any]
NUMBERS = types.Number, types.Boolean
INDEX = ir.IntType(32)
WORD = cgutils.intp_t
BIT = ir.IntType(1)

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


class PacketType(types.Type):  # type: ignore[misc]
    def __init__(self, dtype: Any, lanes: int) -> None:
        self.dtype = dtype
        self.lanes = lanes
        super().__init__(f"packet({dtype}, {lanes})")

    def unify(self, context: Any, other: Any) -> Any:
        """A variable may start as a single number, and become a packet later."""
        return _common_type(self, other)

    def can_convert_from(self, context: Any, other: Any) -> Any:
        return typeconv.Conversion.safe if _common_type(self, other) else None


@extending.register_model(PacketType)
class PacketModel(extending.models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, models: Any, packet: PacketType) -> None:
        super().__init__(models, packet, ir.VectorType(models.lookup(packet.dtype).get_value_type(), packet.lanes))


def _common_type(*kinds: Any) -> PacketType | None:
    """The type of the packets among `kinds`, if they all have the same one and the rest are numbers that fit it."""
    found = {kind for kind in kinds if not isinstance(kind, NUMBERS)}
    packet = found.pop() if len(found) == 1 else None
    if not isinstance(packet, PacketType) or (any(isinstance(kind, types.Float) for kind in kinds) > _is_float(packet)):
        return None
    return packet


def _is_float(packet: PacketType) -> bool:
    return isinstance(packet.dtype, types.Float)


def _is_signed(packet: PacketType) -> bool:
    return bool(getattr(packet.dtype, "signed", False))


def _teach(function: Any, typer: Function, emitter: Function, *overloads: tuple[Any, ...]) -> None:
    """`typer` returns a signature or None. Each overload is a pattern of argument types that `emitter` serves."""
    members = {"key": function, "generic": lambda self, arguments, keywords: typer(*arguments)}
    template = extending.infer(type("Template", (templates.AbstractTemplate,), members))
    if not isinstance(function, types.Type):
        templates.infer_global(function, types.Function(template))
    for pattern in overloads:
        extending.lower_builtin(function, *pattern)(emitter)


def _built_in(builder: Any, name: str, result: Any, *arguments: Any, suffix: str = "") -> Any:
    """Call one of LLVM's own functions. Its full name ends with the type of vector that it works on, as in "v16f32"."""
    vector = next(each.type for each in arguments if isinstance(each.type, ir.VectorType) and each.type.element != BIT)
    name = f"llvm.{name}.v{vector.count}{vector.element.intrinsic_name}{suffix}"
    kind = ir.FunctionType(result, [each.type for each in arguments])
    return builder.call(cgutils.get_or_insert_function(builder.module, kind, name), arguments)


def _spread(builder: Any, value: Any, lanes: int) -> Any:
    """A vector with the same value in every lane."""
    blank = ir.VectorType(value.type, lanes)(ir.Undefined)
    return builder.shuffle_vector(builder.insert_element(blank, value, INDEX(0)), blank, ir.VectorType(INDEX, lanes)(0))


def _lanes_of(builder: Any, vector: Any) -> list[Any]:
    return [builder.extract_element(vector, INDEX(lane)) for lane in range(vector.type.count)]


def _vector_of(builder: Any, values: list[Any]) -> Any:
    vector = ir.VectorType(values[0].type, len(values))(ir.Undefined)
    for lane, value in enumerate(values):
        vector = builder.insert_element(vector, value, INDEX(lane))
    return vector


def _permuted(builder: Any, vector: Any, order: Any) -> Any:
    """`vector[order]`. LLVM knows this pattern, and makes one instruction of it if the processor has one."""
    return _vector_of(builder, [builder.extract_element(vector, lane) for lane in _lanes_of(builder, order)])


# Conversions


def _from_number(context: Any, builder: Any, source: Any, target: PacketType, value: Any) -> Any:
    return _spread(builder, context.cast(builder, value, source, target.dtype), target.lanes)


def _from_packet(context: Any, builder: Any, source: PacketType, target: PacketType, value: Any) -> Any:
    grows = getattr(source.dtype, "bitwidth", 1) < target.dtype.bitwidth
    if _is_float(source) and _is_float(target):
        convert = builder.fpext if grows else builder.fptrunc
    elif _is_float(source):
        convert = builder.fptosi if _is_signed(target) else builder.fptoui
    elif _is_float(target):
        convert = builder.sitofp if _is_signed(source) else builder.uitofp
    elif grows:
        convert = builder.sext if _is_signed(source) else builder.zext
    else:
        convert = builder.trunc
    return convert(value, context.get_value_type(target))


for _kind in (*NUMBERS, types.IntegerLiteral, types.BooleanLiteral):
    extending.lower_cast(_kind, PacketType)(_from_number)
extending.lower_cast(PacketType, PacketType)(_from_packet)


def _type_conversion(dtype: Any, *given: Any) -> Any:
    if len(given) == 1 and isinstance(given[0], PacketType):
        return signature(PacketType(dtype, given[0].lanes), *given)
    return None


# Operators


def _type_arithmetic(*given: Any) -> Any:
    packet = _common_type(*given)
    return packet and signature(packet, *[packet] * len(given))


def _type_comparison(*given: Any) -> Any:
    packet = _common_type(*given)
    return packet and signature(PacketType(types.boolean, packet.lanes), packet, packet)


def _arithmetic(name: str, context: Any, builder: Any, call: Any, values: Any) -> Any:
    packet = call.return_type
    instruction = "ashr" if name == "rshift" and _is_signed(packet) else ARITHMETIC[name][not _is_float(packet)]
    assert instruction, f"a {packet} has no operator {name}"
    return getattr(builder, instruction)(*values)


def _comparison(sign: str, context: Any, builder: Any, call: Any, values: Any) -> Any:
    if _is_float(call.args[0]):
        return (builder.fcmp_unordered if sign == "!=" else builder.fcmp_ordered)(sign, *values)
    return (builder.icmp_signed if _is_signed(call.args[0]) else builder.icmp_unsigned)(sign, *values)


def _negative(context: Any, builder: Any, call: Any, values: Any) -> Any:
    return builder.fneg(*values) if _is_float(call.return_type) else builder.neg(*values)


def _mathematics(name: str, context: Any, builder: Any, call: Any, values: Any) -> Any:
    return _built_in(builder, name, values[0].type, *values)


def _type_lane(*given: Any) -> Any:
    return signature(given[0].dtype, given[0], types.intp) if isinstance(given[0], PacketType) else None


def _lane(context: Any, builder: Any, call: Any, values: Any) -> Any:
    return builder.extract_element(*values)


for _name in ARITHMETIC:
    for _function in (getattr(operator, f"__{_name}__"), getattr(operator, f"i{_name}")):
        _teach(_function, _type_arithmetic, functools.partial(_arithmetic, _name), (PacketType, PacketType))
for _name, _sign in COMPARISONS.items():
    _teach(getattr(operator, _name), _type_comparison, functools.partial(_comparison, _sign), (PacketType, PacketType))
for _function, _name in MATHEMATICS.items():
    _teach(_function, _type_arithmetic, functools.partial(_mathematics, _name), (PacketType,))
for _dtype in CONVERSIONS:  # numba's own emitter serves, since all it does is cast
    _teach(types.NumberClass(_dtype), functools.partial(_type_conversion, _dtype), _lane)
_teach(operator.neg, _type_arithmetic, _negative, (PacketType,))
_teach(operator.getitem, _type_lane, _lane, (PacketType, types.Integer))


# The functions of kernels.py and packets.py


def _means(function: Function, typer: Function) -> Callable[[Function], Function]:
    """Decorates the emitter of one of our functions. The emitter is given its arguments one by one."""

    def teach(emit: Function) -> Function:
        def emitter(context: Any, builder: Any, call: Any, values: Any) -> Any:
            return emit(context, builder, call, *values) or context.get_dummy_value()

        _teach(function, typer, emitter, (types.VarArg(types.Any),))
        return emit

    return teach


def _type_select(condition: Any, yes: Any, no: Any) -> Any:
    if isinstance(condition, PacketType):
        result = _common_type(yes, no) or PacketType(_unified(yes, no), condition.lanes)
        return signature(result, condition, result, result)
    result = _unified(yes, no)
    return signature(result, types.boolean, result, result)


def _unified(first: Any, second: Any) -> Any:
    return cpu_target.typing_context.unify_types(first, second)


@_means(kernels.select, _type_select)
def _select(context: Any, builder: Any, call: Any, condition: Any, yes: Any, no: Any) -> Any:
    return builder.select(condition, yes, no)


@_means(packets.multiply_add, _type_arithmetic)
def _multiply_add(context: Any, builder: Any, call: Any, *terms: Any) -> Any:
    return _built_in(builder, "fmuladd", terms[0].type, *terms)


@_means(packets.add_bytes, _type_arithmetic)
def _add_bytes(context: Any, builder: Any, call: Any, *terms: Any) -> Any:
    vector = terms[0].type
    as_bytes = ir.VectorType(ir.IntType(8), vector.count * vector.element.width // 8)
    total = _built_in(builder, "uadd.sat", as_bytes, *(builder.bitcast(each, as_bytes) for each in terms))
    return builder.bitcast(total, vector)


@_means(packets.as_bits, lambda condition: signature(types.intp, condition))
def _as_bits(context: Any, builder: Any, call: Any, condition: Any) -> Any:
    return builder.zext(builder.bitcast(condition, ir.IntType(condition.type.count)), WORD)


@_means(kernels.anywhere, lambda condition: signature(types.boolean, condition))
def _anywhere(context: Any, builder: Any, call: Any, condition: Any) -> Any:
    is_packet = isinstance(call.args[0], PacketType)
    return cgutils.is_true(builder, _as_bits(context, builder, call, condition) if is_packet else condition)


@_means(packets.lowest_bit, lambda bits: signature(types.intp, types.intp))
def _lowest_bit(context: Any, builder: Any, call: Any, bits: Any) -> Any:
    return builder.cttz(bits, cgutils.true_bit)


def _type_lane_numbers(lanes: Any) -> Any:
    return signature(PacketType(types.int32, lanes.literal_value), lanes) if isinstance(lanes, types.Literal) else None


@_means(packets.lane_numbers, _type_lane_numbers)
def _lane_numbers(context: Any, builder: Any, call: Any, lanes: Any) -> Any:
    return _numbers_to(call.return_type.lanes)


def _numbers_to(lanes: int, first: int = 0) -> Any:
    return ir.VectorType(INDEX, lanes)(list(range(first, first + lanes)))


def _type_reduction(packet: PacketType) -> Any:
    return signature(packet.dtype, packet)


@_means(packets.total, _type_reduction)
def _total(context: Any, builder: Any, call: Any, packet: Any) -> Any:
    return _built_in(builder, "vector.reduce.add", packet.type.element, packet)


def _interleaved(builder: Any, first: Any, second: Any) -> list[Any]:
    """Two vectors, which hold the lanes of these two in turn."""
    lanes = first.type.count
    order = [lane // 2 + lane % 2 * lanes for lane in range(2 * lanes)]
    halves = order[:lanes], order[lanes:]
    return [builder.shuffle_vector(first, second, ir.VectorType(INDEX, lanes)(half)) for half in halves]


@_means(packets.totals, lambda several: signature(several.dtype, several))
def _totals(context: Any, builder: Any, call: Any, several: Any) -> Any:
    """Each round halves the number of vectors, and the number of lanes that each sum is spread over."""
    vectors = cgutils.unpack_tuple(builder, several)
    vectors += [vectors[0].type(0)] * (call.return_type.lanes - len(vectors))
    while half := len(vectors) // 2:
        vectors = [builder.add(*_interleaved(builder, vectors[k], vectors[k + half])) for k in range(half)]
    return vectors[0]


@_means(packets.count, lambda condition: signature(types.intp, condition))
def _count(context: Any, builder: Any, call: Any, condition: Any) -> Any:
    return builder.ctpop(_as_bits(context, builder, call, condition))


def _extreme(which: str, context: Any, builder: Any, call: Any, packet: Any) -> Any:
    kind = "f" if _is_float(call.args[0]) else "s" if _is_signed(call.args[0]) else "u"
    return _built_in(builder, f"vector.reduce.{kind}{which}", packet.type.element, packet)


_means(packets.least, _type_reduction)(functools.partial(_extreme, "min"))
_means(packets.most, _type_reduction)(functools.partial(_extreme, "max"))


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
        return _built_in(self._builder, "masked.load", self._vector, *arguments, suffix=".p0")

    def store(self, start: Any, packet: Any, items: Any = None) -> None:
        assert packet.type == self._vector, "a packet must have the type of the row that it is stored in"
        address = self._address(start, items)
        if items is None:
            self._builder.store(packet, address, align=1)
        else:
            arguments = packet, address, INDEX(1), self._first_lanes(items)
            _built_in(self._builder, "masked.store", ir.VoidType(), *arguments, suffix=".p0")

    def _first_lanes(self, items: Any) -> Any:
        limit = _spread(self._builder, self._builder.trunc(items, INDEX), self._vector.count)
        return self._builder.icmp_signed("<", _numbers_to(self._vector.count), limit)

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


@_means(packets.load, _type_load)
def _load(context: Any, builder: Any, call: Any, array: Any, start: Any, lanes: Any) -> Any:
    return _Row(context, builder, call.args[0], array, call.return_type.lanes).load(start)


@_means(packets.store, _type_store)
def _store(context: Any, builder: Any, call: Any, array: Any, start: Any, packet: Any) -> None:
    _Row(context, builder, call.args[0], array, packet.type.count).store(start, packet)


@_means(packets.load_some, _type_load)
def _load_some(context: Any, builder: Any, call: Any, array: Any, start: Any, lanes: Any, items: Any) -> Any:
    row = _Row(context, builder, call.args[0], array, call.return_type.lanes)
    return _whole_or_masked(builder, call.return_type.lanes, [items], functools.partial(row.load, start))


@_means(packets.store_some, _type_store)
def _store_some(context: Any, builder: Any, call: Any, array: Any, start: Any, packet: Any, items: Any) -> None:
    row = _Row(context, builder, call.args[0], array, packet.type.count)
    _whole_or_masked(builder, packet.type.count, [items], functools.partial(row.store, start, packet))


@_means(packets.gather, lambda array, indices: signature(PacketType(array.dtype, indices.lanes), array, indices))
def _gather(context: Any, builder: Any, call: Any, array: Any, indices: Any) -> Any:
    """A table that fits in one packet is loaded whole. Many processors can then look up all the lanes in one step."""
    lanes = indices.type.count
    memory = context.make_array(call.args[0])(context, builder, array)

    def emit(items: Any = None) -> Any:
        if items is not None:
            table = _Row(context, builder, call.args[0], array, lanes).load(WORD(0), items)
            return _permuted(builder, table, builder.and_(indices, indices.type(lanes - 1)))
        single = _Row(context, builder, call.args[0], array, 1)
        found = [single.load(builder.zext(index, WORD)) for index in _lanes_of(builder, indices)]
        return _vector_of(builder, [builder.extract_element(each, INDEX(0)) for each in found])

    return _whole_or_masked(builder, lanes + 1, [memory.nitems], emit)


# For each way to choose among 8 lanes: the numbers of the chosen ones, and then of the others.
CHOSEN_FIRST = np.argsort(~np.arange(256)[:, None] >> np.arange(8) & 1, stable=True).astype(np.uint8)


@_means(packets.store_chosen, _type_store)
def _store_chosen(context: Any, builder: Any, call: Any, array: Any, start: Any, packet: Any, condition: Any) -> None:
    """AVX-512 has an instruction for this. Elsewhere LLVM's substitute is slow, and can crash, so use a table."""
    lanes = packet.type.count
    if "+avx512vl" in context.codegen().magic_tuple()[2]:
        chosen = _built_in(builder, "experimental.vector.compress", packet.type, packet, condition, packet.type(0))
        _Row(context, builder, call.args[0], array, lanes).store(start, chosen)
        return
    table = context.insert_const_bytes(builder.module, CHOSEN_FIRST.tobytes(), "chosen_first")
    order_type = ir.VectorType(ir.IntType(8), 8)
    for first in range(0, lanes, 8):
        some, chosen = (builder.shuffle_vector(each, each, _numbers_to(8, first)) for each in (packet, condition))
        bits = _as_bits(context, builder, call, chosen)
        address = builder.gep(builder.bitcast(table, order_type.as_pointer()), [bits])
        order = builder.zext(builder.load(address, align=1, typ=order_type), ir.VectorType(INDEX, 8))
        _Row(context, builder, call.args[0], array, 8).store(start, _permuted(builder, some, order))
        start = builder.add(start, builder.ctpop(bits))


def _rows_of_tile(builder: Any, start: Any, pitch: Any, columns: Any = None, rows: Any = None) -> list[tuple[Any, Any]]:
    """Where each row of a tile starts, and how many of its items are used. That is None for all of them."""
    return [
        (
            builder.add(start, builder.mul(pitch, WORD(k))),
            columns and builder.select(builder.icmp_signed(">", rows, WORD(k)), columns, WORD(0)),
        )
        for k in range(packets.TILE)
    ]


def _type_load_tile(array: Any, *numbers: Any) -> Any:
    return signature(PacketType(array.dtype, packets.LANES), array, *[types.intp] * len(numbers))


@_means(packets.load_tile, _type_load_tile)
def _load_tile(context: Any, builder: Any, call: Any, array: Any, start: Any, pitch: Any, *size: Any) -> Any:
    row = _Row(context, builder, call.args[0], array, packets.TILE)

    def emit(*size: Any) -> Any:
        pieces = [row.load(*each) for each in _rows_of_tile(builder, start, pitch, *size)]
        while len(pieces) > 1:  # join them two by two
            both = _numbers_to(2 * pieces[0].type.count)
            pieces = [builder.shuffle_vector(pieces[k], pieces[k + 1], both) for k in range(0, len(pieces), 2)]
        return pieces[0]

    return _whole_or_masked(builder, packets.TILE, list(size), emit)


@_means(packets.store_tile, _type_store)
def _store_tile(context: Any, builder: Any, call: Any, array: Any, start: Any, pitch: Any, *others: Any) -> None:
    row = _Row(context, builder, call.args[0], array, packets.TILE)
    *size, tile = others

    def emit(*size: Any) -> None:
        for k, (first, items) in enumerate(_rows_of_tile(builder, start, pitch, *size)):
            row.store(first, builder.shuffle_vector(tile, tile, _numbers_to(packets.TILE, k * packets.TILE)), items)

    _whole_or_masked(builder, packets.TILE, size, emit)


@_means(packets.transpose, lambda square: signature(types.none, square))
def _transpose(context: Any, builder: Any, call: Any, square: Any) -> None:
    """Interleaving row k with row k + half, once for each bit of a lane's number, transposes a square."""
    lanes = packets.LANES
    memory = _Row(context, builder, call.args[0], square, lanes)
    rows = [memory.load(WORD(k * lanes)) for k in range(lanes)]
    for _ in range(lanes.bit_length() - 1):
        rows = [row for k in range(lanes // 2) for row in _interleaved(builder, rows[k], rows[k + lanes // 2])]
    for k, row in enumerate(rows):
        memory.store(WORD(k * lanes), row)


@_means(packets.prefetch, lambda array, index: signature(types.none, array, types.intp))
def _prefetch(context: Any, builder: Any, call: Any, array: Any, index: Any) -> None:
    address = builder.gep(context.make_array(call.args[0])(context, builder, array).data, [index])
    arguments = [builder.bitcast(address, cgutils.voidptr_t), INDEX(0), INDEX(3), INDEX(1)]  # to read, soon, as data
    kind = ir.FunctionType(ir.VoidType(), [each.type for each in arguments])
    builder.call(cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0"), arguments)
