"""The nest: a part that releases boids. `hatch` in `boids/spawning.py` makes them in each tick."""

import dataclasses
from dataclasses import dataclass
from typing import Self

from game.sim.base.serialise import stored
from game.sim.base.settings import setting
from game.sim.entities.emitter_settings import ENDLESS, LARGEST_SUPPLY
from game.sim.entities.entity import MOST_PARTS, Entity, as_species_name


@stored("Nest")
@dataclass(frozen=True)
class Nest(Entity):
    """Releases boids of one species. `State.counters` has how many so far."""

    radius: float = setting(
        0.04, "Boids appear anywhere within this distance.", 0.005, 5, unit="u", group="Nest", curved=True
    )
    species: str = ""
    rate: float = setting(5.0, "How many it releases each second.", 0, 1000, unit="/s", group="Nest", curved=True)
    limit: int = setting(
        100,
        "How many it releases in all.",
        0,
        ENDLESS,
        group="Nest",
        curved=True,
        caption="Supply",
        no_limit=ENDLESS,
        slider_high=LARGEST_SUPPLY,
    )

    plural = "parts"
    most = MOST_PARTS
    flat_only = True
    count_label = "Released"

    def __post_init__(self) -> None:
        super().__post_init__()
        object.__setattr__(self, "species", as_species_name(self.species))

    @property
    def species_named(self) -> tuple[str, ...]:
        return (self.species,)

    def with_species_renamed(self, old: str, new: str | None) -> Self | None:
        if old != self.species:
            return self
        return None if new is None else dataclasses.replace(self, species=new)
