"""What obstacles, forces and emitters have in common: a player can place, tune, drag and remove them."""

import dataclasses
import math
import numbers
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, ClassVar, Self

from game.sim.base.errors import InputError, brief
from game.sim.base.settings import Settings
from game.sim.base.space import Space
from game.sim.base.units import Point

FARTHEST = 1000.0  # no coordinate is larger, in any unit


def as_point(value: Any, what: str = "A position") -> Point:
    """Return two or three finite coordinates as a tuple, or raise `InputError`."""
    try:
        if 2 <= len(value) <= 3 and all(isinstance(x, numbers.Real) and abs(float(x)) <= FARTHEST for x in value):
            return tuple(float(x) for x in value)
    except (TypeError, OverflowError):
        pass
    raise InputError(f"{what} must be two or three numbers between {-FARTHEST:g} and {FARTHEST:g}, not {brief(value)}.")


@dataclass(frozen=True)
class Entity(Settings):
    """Its position is in world units in a world, and normalised in a scenario. Its other lengths are in world units."""

    position: Point

    plural: ClassVar[str]
    points: ClassVar[tuple[str, ...]] = ("position",)  # its fields that are coordinates, which `stretched` scales
    most: ClassVar[int]  # how many of its family a world can hold
    flat_only: ClassVar[bool] = False  # whether a 3D world refuses it

    @property
    def kind_name(self) -> str:
        """What players and files call it: "rock", "wall", "lure", "fountain"."""
        return type(self).__name__.lower()

    if TYPE_CHECKING:

        @property
        def radius(self) -> float:
            """Every kind of entity declares this setting, each with its own range."""

    def __post_init__(self) -> None:
        super().__post_init__()
        object.__setattr__(self, "position", as_point(self.position))

    def moved_to(self, position: Point) -> Self:
        return dataclasses.replace(self, position=position)

    def stretched(self, factors: Point) -> Self:
        """With its coordinates multiplied per axis, as between normalised and world units."""
        scaled: dict[str, Any] = {
            name: tuple(x * factor for x, factor in zip(getattr(self, name), factors, strict=False))
            for name in self.points
        }
        return dataclasses.replace(self, **scaled)

    def grown(self, factor: float) -> Self:
        """As it would be in a world that is `factor` times as wide."""
        declared = self.declared()["radius"]
        return self.changed({"radius": min(max(self.radius * factor, declared.low), declared.high)})

    @property
    def species_named(self) -> tuple[str, ...]:
        """The species that it refers to, which its world must have."""
        return ()

    def with_species_renamed(self, old: str, new: str | None) -> Self | None:
        """As it is once a species has a `new` name, or with None is gone. If it has to go too, None."""
        return self

    def distance_from(self, offset: Point) -> float:
        """How far outside it a point lies that is `offset` from its position."""
        return math.hypot(*offset) - self.radius

    def distance_to(self, point: Point, space: Space) -> float:
        """How far outside it a point of the world lies, the short way."""
        return self.distance_from(tuple(space.offset(self.position, point)))
