"""The base class of everything that a player can place, tune, drag and remove."""

import dataclasses
import math
import numbers
from collections.abc import Callable, Mapping
from dataclasses import KW_ONLY, dataclass
from typing import TYPE_CHECKING, Any, ClassVar, Self

from game.sim.base.errors import InputError, brief, unknown
from game.sim.base.settings import Settings
from game.sim.base.space import Space
from game.sim.base.units import Point

FARTHEST = 1000.0  # no coordinate is larger, in any unit
MOST_PARTS = 64  # in one world: fans, drains, portals, nests and the parts of circuits together
NEEDS = ("all", "any")


def as_point(value: Any, what: str = "A position") -> Point:
    """Return two or three finite coordinates as a tuple, or raise `InputError`."""
    try:
        if 2 <= len(value) <= 3 and all(isinstance(x, numbers.Real) and abs(float(x)) <= FARTHEST for x in value):
            return tuple(float(x) for x in value)
    except (TypeError, OverflowError):
        pass
    raise InputError(f"{what} must be two or three numbers between {-FARTHEST:g} and {FARTHEST:g}, not {brief(value)}.")


def as_species_name(name: object) -> str:
    if not isinstance(name, str):
        raise InputError(f"A species is given by its name, not {brief(name)}.")
    return name.strip().lower()


@dataclass(frozen=True)
class Entity(Settings):
    """A thing in a world. It is a value: every change makes a new entity.

    Its coordinates are in world units in a world, and run from 0 to 1 in a scenario.
    Its other lengths, such as its radius, are always in world units.

    Every kind answers the same questions about its geometry, so one piece of code moves and turns them all.
    """

    position: Point

    _: KW_ONLY
    # The wires that lead to it, as the ids of the things that they come from. `sim/wires/` says what they do.
    wires: tuple[int, ...] = ()
    inverted_wires: tuple[int, ...] = ()  # these are on while their source is off
    needs: str = "all"  # it works while "all" of its wires are on, or while "any" is

    plural: ClassVar[str]  # the group that it counts in, such as "obstacles"
    most: ClassVar[int]  # how many of that group a world can hold
    place_fields: ClassVar[tuple[str, ...]] = ("position",)  # the fields that hold a place in the world
    vector_fields: ClassVar[tuple[str, ...]] = ()  # the fields that hold an offset from a place
    flat_only: ClassVar[bool] = False  # whether a 3D world refuses every thing of this kind
    sends_signal: ClassVar[bool] = False  # whether a wire can start from it
    count_label: ClassVar[str] = ""  # what its number in `State.counters` is called, if it has one
    count_help: ClassVar[str] = ""

    if TYPE_CHECKING:

        @property
        def radius(self) -> float:
            """Every kind of entity declares this setting, each with its own range."""

    def __post_init__(self) -> None:
        super().__post_init__()
        object.__setattr__(self, "position", as_point(self.position))
        if self.needs not in NEEDS:
            raise unknown("value for needs", self.needs, NEEDS)
        if both := set(self.wires) & set(self.inverted_wires):
            raise InputError(f"It has two wires from the thing {min(both)}, and can have only one.")
        if self.wired_from and len(self.position) == 3:
            raise InputError("A wire works only in a 2D world.")
        for name in ("wires", "inverted_wires"):
            object.__setattr__(self, name, tuple(sorted(set(getattr(self, name)))))

    @property
    def kind_name(self) -> str:
        """What players and files call it: "rock", "wall", "lure", "fountain"."""
        return type(self).__name__.lower()

    @property
    def works_in_3d(self) -> bool:
        return not self.flat_only

    # Where it is

    def places(self) -> tuple[Point, ...]:
        """The points of it that must lie inside the world."""
        return tuple(getattr(self, name) for name in self.place_fields)

    def anchors(self) -> tuple[Point, ...]:
        """The points that fix its shape: the centre of a disc, the two ends of a wall, the two mouths of a portal."""
        return self.places()

    def with_anchor(self, index: int, point: Point) -> Self:
        """A copy with one anchor moved. The other anchors stay where they are."""
        moved: dict[str, Any] = {self.place_fields[index]: point}
        return dataclasses.replace(self, **moved)

    def bounds(self) -> tuple[Point, Point]:
        """The lowest and the highest corner of the smallest box that holds its anchors."""
        axes = list(zip(*self.anchors(), strict=True))
        return tuple(map(min, axes)), tuple(map(max, axes))

    def distance_from(self, offset: Point) -> float:
        """The distance from its edge to the point at `offset` from its position. It is negative inside."""
        return math.hypot(*offset) - self.radius

    def distance_to(self, point: Point, space: Space) -> float:
        """The distance from its edge to a point of the world, taking the short way across a seam."""
        return min(self.distance_from(tuple(space.offset(place, point))) for place in self.places())

    # Moving, turning and scaling it

    def moved_to(self, position: Point) -> Self:
        return dataclasses.replace(self, position=position)

    def placed_like(self, other: Self) -> Self:
        """A copy with the anchors of another entity of its kind."""
        return dataclasses.replace(
            self, **{name: getattr(other, name) for name in self.place_fields + self.vector_fields}
        )

    def with_places(self, move: Callable[[Point], Point]) -> Self:
        """A copy with each of its places passed through a function."""
        return self._mapped(self.place_fields, move)

    @property
    def has_direction(self) -> bool:
        """Whether turning it on the spot changes it."""
        return len(self.anchors()) > 1 or "direction" in self.declared()

    def turned(self, degrees: float, centre: Point) -> Self:
        """A copy turned about `centre`: clockwise on a flat screen, and about the upright axis in 3D."""
        cos = round(math.cos(math.radians(degrees)), 15)  # rounded, so that right angles are exact
        sin = round(math.sin(math.radians(degrees)), 15)

        def turn(vector: Point) -> Point:
            x, y, *height = vector
            return x * cos - y * sin, x * sin + y * cos, *height

        return self._transformed(turn, centre, lambda direction: direction + degrees)

    def mirrored(self, centre: Point) -> Self:
        """Its mirror image: left and right change places about `centre`."""

        def reflect(vector: Point) -> Point:
            return 0 - vector[0], *vector[1:]  # a plain minus sign would turn 0.0 into -0.0

        return self._transformed(reflect, centre, lambda direction: 180 - direction)

    def stretched(self, factors: Point) -> Self:
        """A copy with its coordinates multiplied by a factor for each axis, as from a scenario to a world."""

        def stretch(point: Point) -> Point:
            return tuple(x * factor for x, factor in zip(point, factors, strict=False))

        return self._mapped(self.place_fields + self.vector_fields, stretch)

    def grown(self, factor: float) -> Self:
        """A copy with the radius that it would have in a world `factor` times as wide."""
        declared = self.declared()["radius"]
        return self.changed({"radius": min(max(self.radius * factor, declared.low), declared.high)})

    def check_fits(self, size: Point) -> None:
        """Raise `InputError` if it is too large for a world of this size."""

    def _mapped(self, fields: tuple[str, ...], function: Callable[[Point], Point]) -> Self:
        changes: dict[str, Any] = {name: function(getattr(self, name)) for name in fields}
        return dataclasses.replace(self, **changes)

    def _transformed(self, linear: Callable[[Point], Point], centre: Point, aim: Callable[[float], float]) -> Self:
        """Apply a linear map about `centre` to its coordinates, and `aim` to its direction in degrees."""

        def move(place: Point) -> Point:
            offset = linear(tuple(x - middle for x, middle in zip(place, centre, strict=True)))
            return tuple(middle + x for middle, x in zip(centre, offset, strict=True))

        entity = self.with_places(move)._mapped(self.vector_fields, linear)
        if "direction" in self.declared():
            return entity.changed({"direction": math.remainder(aim(float(self.values()["direction"])), 360)})
        return entity

    # Its wires

    @property
    def wired_from(self) -> tuple[int, ...]:
        """The ids of all the things that have a wire to it."""
        return *self.wires, *self.inverted_wires

    def with_wire(self, source: int, inverted: bool = False) -> Self:
        """A copy with a wire from this source, in place of any that it has from there."""
        plain = self.without_wire(source)
        if inverted:
            return dataclasses.replace(plain, inverted_wires=(*plain.inverted_wires, source))
        return dataclasses.replace(plain, wires=(*plain.wires, source))

    def without_wire(self, source: int) -> Self:
        return self.rewired({each: each for each in self.wired_from if each != source})

    def rewired(self, new_ids: Mapping[int, int]) -> Self:
        """A copy whose wires come from other things. A wire whose source is not in `new_ids` is dropped."""
        return dataclasses.replace(
            self,
            wires=tuple(new_ids[each] for each in self.wires if each in new_ids),
            inverted_wires=tuple(new_ids[each] for each in self.inverted_wires if each in new_ids),
        )

    # What it belongs to

    @property
    def stroke_id(self) -> int:
        """The number shared by all the pieces of one drawn wall, or 0 for a thing that stands alone."""
        return 0

    def with_stroke_id(self, number: int) -> Self:
        return self

    @property
    def species_named(self) -> tuple[str, ...]:
        """The species that it refers to. Its world must have them all."""
        return ()

    def with_species_renamed(self, old: str, new: str | None) -> Self | None:
        """A copy for a world in which a species was renamed, or removed if `new` is None.

        The result is None if the entity cannot exist without that species.
        """
        return self
