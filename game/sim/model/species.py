"""A species: its rule weights, its body, and whom it hunts."""

import dataclasses
import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Self

from game.sim.base.errors import InputError, brief, is_printable, unknown
from game.sim.base.serialise import stored
from game.sim.base.settings import Setting, Settings, setting

MAX_SPECIES = 8
EVERY_SPECIES = "all"
MAX_WEIGHT = 5.0
SHAPES = ("arrow", "diamond", "crescent", "dart", "drop", "star", "fish", "ring")
GENES = ("cohesion", "alignment", "separation", "chase", "evade")  # the weights that a child inherits
COLOURS = {
    "red": "#FF5468",
    "blue": "#4A9EFF",
    "green": "#96F582",
    "yellow": "#FFD84D",
    "purple": "#C792FF",
    "orange": "#FF9A4D",
    "cyan": "#4DE8E0",
    "white": "#E6ECF8",
}

_ATTRACTION = Setting("attraction", 0.0, "", -1, 1)


def _weight(default: float, help: str, group: str, **details: Any) -> float:
    return setting(default, help, 0, MAX_WEIGHT, group=group, curved=True, **details)


@stored("Species")
@dataclass(frozen=True)
class Species(Settings):
    """The settings that all the boids of a species share. Each weight has the name of its rule in boids/rules.py."""

    name: str
    hunts: tuple[str, ...] = ()
    attraction: tuple[tuple[str, float], ...] = ()  # (species, strength from -1 to 1); it may name itself

    cohesion: float = _weight(0.2, "Steer toward the centre of the flockmates in range.", "Flock")
    alignment: float = _weight(0.5, "Steer the way that the flockmates in view are heading.", "Flock")
    separation: float = _weight(0.9, "Steer away from flockmates that come too close.", "Flock")
    chase: float = _weight(0.5, "Steer toward prey.", "Hunt")
    evade: float = _weight(1.2, "Steer away from hunters and from fire.", "Hunt")

    affinity: float = _weight(
        1.0,
        "Steer toward the species that attract it, and away from those that repel it.",
        "Flock",
        caption="Attraction",
    )
    agility: float = setting(
        0.12,
        "The share of the remaining turn made each tick: 0 never turns, 1 turns at once.",
        group="Body",
        curved=True,
    )
    acceleration: float = setting(
        0.08, "The share of the remaining change of speed made each tick.", group="Body", curved=True
    )
    min_speed: float = setting(
        0.1,
        "The speed of a boid at ease. If it is above the maximum, the maximum holds.",
        0,
        2,
        unit="u/s",
        group="Body",
        curved=True,
    )
    max_speed: float = setting(0.26, "The speed of a boid at full effort.", 0, 2, unit="u/s", group="Body", curved=True)
    speed_spread: float = setting(
        0.2,
        "How far each boid's own minimum and maximum may lie inside those two.",
        0,
        0.5,
        group="Body",
        caption="Variety of speeds",
        advanced=True,
    )
    stamina: float = setting(
        0.0,
        "How long it can sprint before it has to rest. At 0 it never tires.",
        0,
        10,
        unit="s",
        group="Body",
        advanced=True,
    )
    wander: float = setting(
        0.0,
        "The width of the random noise added to the intended heading.",
        0,
        6.3,
        unit="rad",
        group="Body",
        curved=True,
    )

    sensing_range: float = setting(
        0.07, "How far it senses boids, obstacles, food and fire.", 0.005, 0.5, unit="u", group="Senses", curved=True
    )
    field_of_view: float = setting(270.0, "The width of its cone of vision.", 0, 360, unit="°", group="Senses")
    view_limits: str = setting(
        "alignment",
        "What the field of view applies to.",
        choices=("alignment", "everything"),
        group="Senses",
        caption="The field of view limits",
        advanced=True,
    )
    personal_space: float = setting(
        0.03, "Flockmates nearer than this crowd it.", 0.001, 0.2, unit="u", group="Senses", curved=True, advanced=True
    )
    count_self: bool = setting(
        False,
        "Whether its own heading counts in the mean that it aligns with.",
        group="Senses",
        caption="Aligns with itself too",
        advanced=True,
    )

    avoid: float = _weight(
        3.0,
        "Steer round obstacles, and away from edges that do not wrap.",
        "Surroundings",
        caption="Avoid obstacles",
        advanced=True,
    )
    forage: float = _weight(1.0, "Steer toward food.", "Surroundings", caption="Seek food")
    drift: float = _weight(
        1.0,
        "Give way to lures, scares, vortices and wind.",
        "Surroundings",
        caption="Yield to lures and wind",
        advanced=True,
    )
    follow: float = _weight(
        1.0,
        "Follow the lead of a flockmate that a player is flying.",
        "Surroundings",
        caption="Follow the pilot",
        advanced=True,
    )
    level: float = _weight(
        0.4, "Pull out of climbs and dives.", "Surroundings", only_in=3, caption="Fly level", advanced=True
    )

    birth_rate: float = setting(
        0.0, "Births a second for each boid, falling to none as its flockmates in range reach the capacity.", 0, 5,
        unit="/s", group="Life", curved=True,
    )  # fmt: skip
    death_rate: float = setting(0.0, "Deaths a second for each boid.", 0, 5, unit="/s", group="Life", curved=True)
    capacity: int = setting(
        0,
        "The flockmates in range at which breeding stops. 0 is no limit.",
        0,
        500,
        group="Life",
        curved=True,
        caption="Capacity of a flock",
    )
    on_catch: str = setting(
        "convert",
        "What it does with the prey that it catches.",
        choices=("convert", "eat"),
        group="Hunt",
        caption="What it does with a catch",
    )
    catch_chance: float = setting(
        1.0,
        "The chance that a touch is a catch, in each tick.",
        group="Hunt",
        caption="Chance of a catch",
        advanced=True,
    )
    offspring: float = setting(
        0.0,
        "The chance that a meal, of prey or of food, gives a birth. The capacity limits it too.",
        group="Life",
        caption="Births per meal",
    )
    mutation: float = setting(
        0.0, "How far a child's inherited weights may stray from its parent's.", group="Life", curved=True
    )
    share: float = setting(
        1.0,
        "Its part of the starting boids, relative to the other species.",
        0,
        100,
        group="Identity",
        live=False,
        curved=True,
        caption="Share of the boids",
        advanced=True,
    )
    colour: str = setting("#E6ECF8", "Its colour.", group="Identity")
    shape: str = setting("arrow", "Its outline.", choices=SHAPES, group="Identity", only_in=2)

    def __post_init__(self) -> None:
        super().__post_init__()
        name = self.name
        pulls = {other: _ATTRACTION.check(pull) for other, pull in self.attraction}
        object.__setattr__(self, "attraction", tuple(sorted(pair for pair in pulls.items() if pair[1])))
        if not re.fullmatch(r"[^.]{1,24}", name) or not is_printable(name) or name != name.strip().lower():
            raise InputError(
                f"A species' name must be 1 to 24 printable characters, lower case, no full stop; not {brief(name)}."
            )
        if name == EVERY_SPECIES:
            raise InputError(f"No species can be named {brief(name)}, which stands for all of them.")

    @property
    def lives(self) -> bool:
        """Whether its boids breed, die or kill, so that the number of boids can change."""
        return bool(self.birth_rate or self.death_rate or self.offspring) or self.on_catch == "eat"

    def with_species_renamed(self, old: str, new: str | None) -> Self:
        """A copy that refers to the species `old` as `new`. If `new` is None, it no longer refers to it."""
        hunts = tuple(name for prey in self.hunts if (name := new if prey == old else prey))
        pulls = tuple((name, pull) for other, pull in self.attraction if (name := new if other == old else other))
        return dataclasses.replace(self, hunts=hunts, attraction=pulls)


def new_species(name: str, others: Sequence[Species]) -> Species:
    """A species with a colour and a shape that the others do not have, if any are left."""
    colours = {each.colour for each in others}
    shapes = {each.shape for each in others}
    colour = COLOURS.get(name) or next((each for each in COLOURS.values() if each not in colours), Species.colour)
    return Species(name, colour=colour, shape=next((each for each in SHAPES if each not in shapes), SHAPES[0]))


def check_species(species: Sequence[Species]) -> None:
    """Raise `InputError` unless these species can share a world."""
    names = [each.name for each in species]
    if not 1 <= len(names) <= MAX_SPECIES:
        raise InputError(f"A world needs 1 to {MAX_SPECIES} species, not {len(names)}.")
    for each in species:
        if names.count(each.name) > 1:
            raise InputError(f"Two species are named {brief(each.name)}.")
        if each.name in each.hunts:
            raise InputError(f"The species {brief(each.name)} cannot hunt itself.")
        for other in (*each.hunts, *dict(each.attraction)):
            if other not in names:
                raise unknown("species", other, names)


def index_of(name: object, species: Sequence[Species]) -> int:
    """The position of the species with this name, in any letter case."""
    names = [each.name for each in species]
    if not isinstance(name, str) or name.strip().lower() not in names:
        raise unknown("species", name, names)
    return names.index(name.strip().lower())
