"""The sensor: a part that counts what is in it."""

import dataclasses
from dataclasses import dataclass
from typing import Self

from game.sim.base.serialise import stored
from game.sim.base.settings import setting
from game.sim.entities.entity import MOST_PARTS, Entity, as_species_name


@stored("Sensor")
@dataclass(frozen=True)
class Sensor(Entity):
    """On while its disc holds enough. `State.counters` has how many it holds."""

    radius: float = setting(0.06, "Its radius.", 0.005, 5, unit="u", group="Sensor", curved=True)
    at_least: int = setting(
        1,
        "How many must be inside to turn its wires on.",
        1,
        100_000,
        group="Sensor",
        curved=True,
        caption="Turns on at",
    )
    counts: str = setting(
        "everything",
        "What it counts, unless a species is chosen.",
        choices=("everything", "boids", "particles"),
        group="Sensor",
    )
    species: str = ""  # if one is named, it counts the boids of that species and nothing else

    plural = "parts"
    most = MOST_PARTS
    flat_only = True
    sends_signal = True
    count_label = "Inside"

    def __post_init__(self) -> None:
        super().__post_init__()
        object.__setattr__(self, "species", as_species_name(self.species))

    @property
    def species_named(self) -> tuple[str, ...]:
        return (self.species,) if self.species else ()

    def with_species_renamed(self, old: str, new: str | None) -> Self | None:
        if old != self.species:
            return self
        return None if new is None else dataclasses.replace(self, species=new)
