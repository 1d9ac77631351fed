"""The numba type of a packet, and how to add a function that works on it."""

from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import extending, types
from numba.core import typeconv
from numba.core.typing import signature, templates

Function = Callable[..., Any]
NUMBERS = types.Number, types.Boolean


class PacketType(types.Type):  # type: ignore[misc]
    def __init__(self, dtype: Any, lanes: int) -> None:
        self.dtype = dtype
        self.lanes = lanes
        super().__init__(f"packet({dtype}, {lanes})")

    def unify(self, context: Any, other: Any) -> Any:
        """A variable may start as a single number, and become a packet later."""
        return common_type(self, other)

    def can_convert_from(self, context: Any, other: Any) -> Any:
        return typeconv.Conversion.safe if common_type(self, other) else None


@extending.register_model(PacketType)
class PacketModel(extending.models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, models: Any, packet: PacketType) -> None:
        super().__init__(models, packet, ir.VectorType(models.lookup(packet.dtype).get_value_type(), packet.lanes))


def common_type(*kinds: Any) -> PacketType | None:
    """The type of the packets among `kinds`, if they all have the same one and the rest are numbers that fit it."""
    found = {kind for kind in kinds if not isinstance(kind, NUMBERS)}
    packet = found.pop() if len(found) == 1 else None
    if not isinstance(packet, PacketType):
        return None
    has_fraction = any(isinstance(kind, types.Float) for kind in kinds)
    return None if has_fraction and not is_float(packet) else packet


def is_float(packet: PacketType) -> bool:
    return isinstance(packet.dtype, types.Float)


def is_signed(packet: PacketType) -> bool:
    return bool(getattr(packet.dtype, "signed", False))


def type_arithmetic(*given: Any) -> Any:
    packet = common_type(*given)
    return packet and signature(packet, *[packet] * len(given))


def teach(function: Any, typer: Function, emitter: Function | None, *overloads: tuple[Any, ...]) -> None:
    """`typer` returns a signature or None. Each overload is a pattern of argument types that `emitter` serves."""
    members = {"key": function, "generic": lambda self, arguments, keywords: typer(*arguments)}
    template = extending.infer(type("Template", (templates.AbstractTemplate,), members))
    if not isinstance(function, types.Type):
        templates.infer_global(function, types.Function(template))
    for pattern in overloads:
        extending.lower_builtin(function, *pattern)(emitter)


def means(function: Function, typer: Function) -> Callable[[Function], Function]:
    """Decorates the emitter of one of our functions. The emitter is given its arguments one by one."""

    def decorate(emit: Function) -> Function:
        def emitter(context: Any, builder: Any, call: Any, values: Any) -> Any:
            return emit(context, builder, call, *values) or context.get_dummy_value()

        teach(function, typer, emitter, (types.VarArg(types.Any),))
        return emit

    return decorate
