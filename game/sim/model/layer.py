"""A layer: a grid of numbers that covers a 2D world, such as grass or a scent. `sim/layers/` says what it does."""

import dataclasses
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

from game.sim.base.errors import InputError, brief, unknown
from game.sim.base.serialise import stored
from game.sim.base.settings import Settings, setting
from game.sim.base.units import Point, Scalars
from game.sim.entities.entity import as_point
from game.sim.model.species import Species, check_name
from game.sim.model.world_settings import MAX_EXTENT

MAX_LAYERS = 4
MAX_PAINT_POINTS = 10_000  # in all the strokes of a world. More would make its scenario file too large.
MAX_VALUE = 1e30  # of a cell, which is kept in 32 bits
OVERHANG = 2  # worlds: how far outside a stroke may run, as it does when it crosses a seam

# The colour and the look that a new layer gets from its name. Any other name gets the first free one of _SPARE_COLOURS.
_APPEARANCES = {
    "grass": ("#3E9B4F", "grass"),
    "moss": ("#5E8F3A", "grass"),
    "food": ("#F2B84B", "plain"),
    "scent": ("#4DE8E0", "glow"),
    "trail": ("#4DE8E0", "glow"),
}
_SPARE_COLOURS = ("#8C7BE8", "#E87BB0", "#C98A52", "#6FA8DC")


@stored("Layer")
@dataclass(frozen=True)
class Layer(Settings):
    """The settings of a layer. Its paint is its `fill` with the world's `BrushStroke`s on top."""

    name: str

    fill: float = setting(
        0.0, "The paint everywhere, under what is painted by hand.", group="Layer", caption="Paint everywhere"
    )
    growth: float = setting(
        0.0,
        "How quickly it grows back up to its paint. The gap closes exponentially, at this rate.",
        0,
        600,
        unit="/s",
        group="Layer",
        curved=True,
        caption="Regrowth",
    )
    diffusion: float = setting(
        0.0,
        "How quickly it spreads. Walls and rocks stop it.",
        0,
        0.02,
        unit="u²/s",
        group="Layer",
        curved=True,
        caption="Spreading",
    )
    decay: float = setting(
        0.0, "How quickly it fades away.", 0, 60, unit="/s", group="Layer", curved=True, caption="Fading"
    )
    nutrition: float = setting(
        0.0, "The energy that a boid gains from eating one full cell.", group="Layer", curved=True
    )
    colour: str = setting(_SPARE_COLOURS[0], "Its colour.", group="Look")
    look: str = setting("plain", "How it is drawn.", choices=("plain", "grass", "glow"), group="Look")

    def __post_init__(self) -> None:
        super().__post_init__()
        check_name(self.name, "A layer's")


@stored("BrushStroke")
@dataclass(frozen=True)
class BrushStroke(Settings):
    """One line of a brush on a layer. Its path is normalised, so it runs from 0 to 1 across the world."""

    layer: str
    path: tuple[Point, ...]  # a single point is a dab

    radius: float = setting(0.05, "The radius of the brush.", 0, MAX_EXTENT, unit="u")
    value: float = setting(1.0, "The paint that it leaves. 0 erases.")

    def __post_init__(self) -> None:
        super().__post_init__()
        path = tuple(as_point(point, "A point of a stroke") for point in self.path)
        if not path or not all(
            len(point) == 2 and max(abs(x - 0.5) for x in point) <= 0.5 + OVERHANG for point in path
        ):
            raise InputError(f"A stroke needs points of two numbers from 0 to 1, not {brief(self.path)}.")
        object.__setattr__(self, "path", path)

    def grown(self, factor: float) -> Self:
        """A copy for a world that is `factor` times as wide."""
        return self if factor == 1 else self.changed({"radius": min(round(self.radius * factor, 12), MAX_EXTENT)})


@stored("LayerCells")
@dataclass
class Cells:
    """The numbers of one layer in a run. Each array is (rows, columns), from the top left of the world."""

    paint: Scalars  # follows from the build: from 0 to 1
    values: Scalars  # these start equal to the paint, and then change with every tick. They are never negative.


def new_layer(name: str, others: Sequence[Layer]) -> Layer:
    """A layer with a colour and a look that suit its name."""
    spare = next((each for each in _SPARE_COLOURS if all(other.colour != each for other in others)), Layer.colour)
    colour, look = _APPEARANCES.get(name, (spare, Layer.look))
    return Layer(name, colour=colour, look=look)


def layer_index(name: object, layers: Sequence[Layer]) -> int:
    """The position of the layer with this name, in any letter case."""
    names = [each.name for each in layers]
    if not names:
        raise InputError(f"There is no layer {brief(name)}: this world has no layers. Add it first.")
    if not isinstance(name, str) or name.strip().lower() not in names:
        raise unknown("layer", name, names)
    return names.index(name.strip().lower())


def check_layers(layers: Sequence[Layer], species: Sequence[Species], dimensions: int) -> None:
    """Raise `InputError` unless these layers and species can share a world."""
    names = [each.name for each in layers]
    if layers and dimensions != 2:
        raise InputError("A layer works only in a 2D world.")
    if len(layers) > MAX_LAYERS:
        raise InputError(f"A world holds at most {MAX_LAYERS} layers.")
    for name in names:
        if names.count(name) > 1:
            raise InputError(f"Two layers are named {brief(name)}.")
        if any(each.name == name for each in species):
            raise InputError(f"A layer and a species cannot both be named {brief(name)}.")
    for each in species:
        for name in each.layers_named:
            layer_index(name, layers)


def check_strokes(strokes: Sequence[BrushStroke], layers: Sequence[Layer]) -> None:
    """Raise `InputError` unless a world with these layers can hold these strokes."""
    for name in {each.layer for each in strokes} - {each.name for each in layers}:
        raise unknown("layer", name, [each.name for each in layers])
    if sum(len(each.path) for each in strokes) > MAX_PAINT_POINTS:
        raise InputError(f"A world holds at most {MAX_PAINT_POINTS:,} points of paint. Undo some, or remove a layer.")


def with_layer_renamed(strokes: Sequence[BrushStroke], old: str, new: str | None) -> tuple[BrushStroke, ...]:
    """The strokes once a layer has been renamed, or removed if `new` is None."""
    if new is None:
        return tuple(each for each in strokes if each.layer != old)
    return tuple(dataclasses.replace(each, layer=new) if each.layer == old else each for each in strokes)
