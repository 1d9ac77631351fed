"""Onslaught's waves and grounds, as data. A ground is a layout of rocks and walls. Positions are normalised.

A game starts from the scenario `assets/onslaught/arena.toml`. In `waves.toml` beside it:

- Each `[[grounds]]` lists `obstacles` and `walls`, as a scenario does.
- Each `[[waves]]` has a `title` and an `advice`, which are shown as it begins, and any of the settings of `Wave`.
  `hunter` holds the species settings in which its hunters differ from the arena's Green. `emitters` and `forces` are
  as in a scenario. A lone giant takes its `health` plus the wave's number in hits.

Changing the values in either file makes earlier replays unplayable.
"""

from dataclasses import dataclass

from game.sim.base.serialise import stored
from game.sim.base.settings import Settings, setting
from game.sim.entities import Entity
from game.sim.model.species import Species
from game.sim.scenario import Scenario

FLOCK, PREY, HUNTERS, DARTS = range(4)  # the species; a dart is a follower that has been flung and is still in flight


@stored("Wave")
@dataclass(frozen=True)
class Wave(Settings):
    """One kind of wave, with its values for wave 1. Later in a game its hunters are more numerous and faster."""

    title: str
    advice: str
    hunter: Species
    entities: tuple[Entity, ...] = ()  # hunters come out of its fog, if it has any, and its fire burns

    seconds: int = setting(20, "How long it lasts.", 1, 600)
    prey: int = setting(40, "The number that the prey is kept up to.", 0, 500)
    pack: int = setting(2, "How many hunters arrive together.", 0, 100)
    every: float = setting(8.0, "Seconds between packs. At 0 there is only one.", 0, 600)
    health: int = setting(1, "The darts that it takes to down a hunter. Above 1 it comes alone.", 1, 100)
    reach: float = setting(0.018, "How near a hunter must come to catch.", 0, 0.2)
    bounty: int = setting(20, "Points for a downed hunter, times the combo.", 0, 10_000)
    roam: float = setting(0.0, "The speed at which its fires and forces cross the field.", 0, 1)
    gale: float = setting(0.0, "The speed at which the wind carries everybody along.", 0, 0.2)
    lightning: float = setting(0.0, "Seconds between strikes. At 0 there are none.", 0, 600)
    open_ground: bool = setting(False, "Whether it is played without rocks and walls.")


@dataclass(frozen=True)
class Campaign:
    """All the waves and grounds.

    The first wave opens every game. The others follow in a shuffled order, each on one of the grounds.
    """

    arena: Scenario
    waves: tuple[Wave, ...]
    grounds: tuple[tuple[Entity, ...], ...]
