"""The gate: a barrier that lets some things through. `contact/surfaces.py` decides who is stopped."""

import dataclasses
import math
from dataclasses import dataclass
from typing import Self

from game.sim.base.errors import InputError, brief
from game.sim.base.serialise import stored
from game.sim.base.settings import setting
from game.sim.base.units import Point
from game.sim.entities.entity import as_species_name
from game.sim.entities.wall import Barrier


@stored("Gate")
@dataclass(frozen=True)
class Gate(Barrier):
    """A barrier that lets the species in `passes` through, and stops all others and particles.

    A one-way gate lets them through only `forward`. If it names no species, it lets everything through that way,
    particles too. It counts among the obstacles.
    """

    passes: tuple[str, ...] = ()
    one_way: bool = setting(False, "Whether it can be passed in one direction only.", group="Gate")

    flat_only = True

    def __post_init__(self) -> None:
        super().__post_init__()
        if not isinstance(self.passes, list | tuple):
            raise InputError(f"passes must be a list of species, not {brief(self.passes)}.")
        object.__setattr__(self, "passes", tuple(dict.fromkeys(map(as_species_name, self.passes))))

    @property
    def forward(self) -> Point:
        """The unit vector to the right, looking from its start to its end. For a gate drawn rightward, it is down."""
        x, y = self.half[:2]
        length = math.sqrt(x * x + y * y)
        return (-y / length, x / length) if length else (1.0, 0.0)

    def mirrored(self, centre: Point) -> Self:
        """A mirror swaps left and right. So the ends change places too, or `forward` would point the wrong way."""
        image = super().mirrored(centre)
        return dataclasses.replace(image, half=tuple(0 - x for x in image.half))

    def admits(self, species: str | None) -> bool:
        """Whether this species, or with None a particle, can pass it in some direction."""
        return species in self.passes if self.passes else self.one_way

    @property
    def species_named(self) -> tuple[str, ...]:
        return self.passes

    def with_species_renamed(self, old: str, new: str | None) -> Self:
        if old not in self.passes:
            return self
        passes = tuple(name for each in self.passes if (name := new if each == old else each))
        # A one-way gate that names nobody admits everybody, so a gate that loses its last species becomes two-way.
        return dataclasses.replace(self, passes=passes, one_way=self.one_way and bool(passes))
