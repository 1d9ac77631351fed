"""A species: its rule weights, its body, and whom it hunts."""

import dataclasses
import itertools
import re
from collections.abc import Container, Sequence
from dataclasses import dataclass
from typing import Any, Self, TypeVar

from game.sim.base.errors import InputError, brief, is_printable, unknown
from game.sim.base.serialise import stored
from game.sim.base.settings import Setting, Settings, setting

T = TypeVar("T")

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

COSTED_SPEED = 0.1  # u/s: the speed at which a boid pays its species' `speed_cost`

# The fields of a species that hold a number for each of some layers.
LAYER_AMOUNTS = {
    "seeks": Setting("seeks", 0.0, "How strongly it steers toward more of the layer. Below 0 it avoids it.", -1, 1),
    "eats": Setting("eats", 0.0, "How much of a cell it takes in a second.", 0, 60, unit="/s", curved=True),
    "lays": Setting("lays", 0.0, "How much it adds to its cell in a second.", 0, 100, unit="/s", curved=True),
}
_ATTRACTION = Setting("attraction", 0.0, "", -1, 1)


def check_name(name: str, whose: str) -> None:
    if not re.fullmatch(r"[^.]{1,24}", name) or not is_printable(name) or name != name.strip().lower():
        raise InputError(
            f"{whose} name must be 1 to 24 printable characters, lower case, no full stop; not {brief(name)}."
        )


def free_name(name: str, taken: Container[str]) -> str:
    """The name itself, or with the first number that makes it new.

    >>> free_name("grazer", ["grazer", "grazer 2"])
    'grazer 3'
    """
    numbered = (f"{name} {number}" for number in itertools.count(2))
    return next(each for each in itertools.chain([name], numbered) if each not in taken)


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
        "How quickly it turns: the share of a turn that it makes in one step. 0 never turns, and 1 turns at once.",
        group="Body",
        curved=True,
    )
    acceleration: float = setting(
        0.08,
        "How quickly it changes speed: the share of a change that it makes in one step.",
        group="Body",
        curved=True,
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
        "How much boids differ in their lowest and highest speeds. At 0 they are all alike.",
        0,
        0.5,
        group="Body",
        caption="Variety of speeds",
        advanced=True,
    )
    stamina: float = setting(
        0.0,
        "How long it can sprint before it has to rest.",
        0,
        10,
        no_limit=0,
        unit="s",
        group="Body",
        advanced=True,
    )
    wander: float = setting(
        0.0,
        "How far it strays at random from its course. At 6.3, a full circle, it may head anywhere.",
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
        "Whether a boid that is out of view is ignored only for alignment, or for everything.",
        choices=("alignment", "everything"),
        choice_captions=("Only alignment", "Everything"),
        group="Senses",
        caption="Field of view applies to",
        advanced=True,
    )
    personal_space: float = setting(
        0.03, "Flockmates nearer than this crowd it.", 0.001, 0.2, unit="u", group="Senses", curved=True, advanced=True
    )
    count_self: bool = setting(
        False,
        "Whether it counts its own heading when it works out which way the flock is going.",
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
        "A boid stops breeding when it has this many flockmates in range.",
        0,
        500,
        no_limit=0,
        group="Life",
        curved=True,
        caption="Capacity of a flock",
    )
    on_catch: str = setting(
        "convert",
        "Convert turns the prey into its own species. Eat removes the prey.",
        choices=("convert", "eat"),
        group="Hunt",
        caption="What it does with a catch",
    )
    catch_chance: float = setting(
        1.0,
        "The chance of a catch in each step that it touches its prey.",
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
        0.0,
        "How far a child's cohesion, alignment, separation, chase and evade may differ from its parent's.",
        group="Life",
        curved=True,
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
    size: float = setting(1.0, "How large it is drawn.", 0.2, 5, group="Identity", curved=True)

    # What it does with layers. Each is a tuple of (layer, amount); `LAYER_AMOUNTS` says what the amounts mean.
    seeks: tuple[tuple[str, float], ...] = ()
    eats: tuple[tuple[str, float], ...] = ()
    lays: tuple[tuple[str, float], ...] = ()
    becomes_on: tuple[tuple[str, str], ...] = ()  # (layer, its new species where that layer is above a half)
    sniff: float = _weight(
        1.0,
        "Steer toward the layers that it seeks, and away from those that it avoids.",
        "Surroundings",
        only_in=2,
        caption="Follow layers",
        advanced=True,
    )

    water: str = setting(
        "ignore",
        "Whether it keeps out of water, or keeps in it as a fish does.",
        choices=("ignore", "keep_out", "keep_in"),
        group="Surroundings",
        only_in=2,
    )

    becomes: str = ""  # the species that it turns into by chance, if any
    becomes_rate: float = setting(
        0.0,
        "How quickly it turns into another species, if it has one to become.",
        0,
        60,
        unit="/s",
        group="Life",
        curved=True,
        caption="Rate of changing species",
    )
    hunger: float = setting(
        0.0,
        "The energy that it spends in a second. It dies at 0 energy, and splits in two at 1. "
        "With no hunger it needs no food.",
        0,
        5,
        at_zero="Needs no food",
        unit="/s",
        group="Life",
        curved=True,
    )
    meal: float = setting(
        0.15,
        "The energy that it gains from one prey or one particle of food.",
        group="Life",
        curved=True,
        caption="Energy of a meal",
    )
    speed_mutation: float = setting(
        0.0,
        "How far a child's speed may stray from its parent's, as a share of it. At 0 speed is not inherited.",
        0,
        0.5,
        group="Life",
        curved=True,
        caption="Mutation of speed",
    )
    speed_cost: float = setting(
        0.1,
        f"If it is hungry and inherits its speed: the extra energy that it spends in a second at {COSTED_SPEED} u/s. "
        "Twice the speed costs four times as much.",
        0,
        5,
        unit="/s",
        group="Life",
        curved=True,
        caption="Cost of speed",
        advanced=True,
    )

    def __post_init__(self) -> None:
        super().__post_init__()
        name = self.name
        for field, declared in (("attraction", _ATTRACTION), *LAYER_AMOUNTS.items()):
            amounts = {other: declared.check(amount) for other, amount in getattr(self, field)}
            object.__setattr__(self, field, tuple(sorted(pair for pair in amounts.items() if pair[1])))
        object.__setattr__(self, "becomes_on", tuple(sorted(dict(self.becomes_on).items())))
        check_name(name, "A species'")
        if name == EVERY_SPECIES:
            raise InputError(f"No species can be named {brief(name)}, which stands for all of them.")

    @property
    def lives(self) -> bool:
        """Whether its boids breed, die or kill, so that the number of boids can change."""
        return bool(self.birth_rate or self.death_rate or self.offspring or self.hunger) or self.on_catch == "eat"

    @property
    def species_named(self) -> tuple[str, ...]:
        """The species that it refers to. Its world must have them all."""
        becomes = (self.becomes,) if self.becomes else ()
        return *self.hunts, *dict(self.attraction), *dict(self.becomes_on).values(), *becomes

    @property
    def layers_named(self) -> tuple[str, ...]:
        """The layers that it refers to. Its world must have them all."""
        return tuple(layer for layer, _ in (*self.seeks, *self.eats, *self.lays, *self.becomes_on))

    def with_layer_renamed(self, old: str, new: str | None) -> Self:
        """A copy that refers to the layer `old` as `new`. If `new` is None, it no longer refers to it."""
        fields: dict[str, Any] = {
            name: _renamed(getattr(self, name), old, new) for name in (*LAYER_AMOUNTS, "becomes_on")
        }
        return dataclasses.replace(self, **fields)

    def with_species_renamed(self, old: str, new: str | None) -> Self:
        """A copy that refers to the species `old` as `new`. If `new` is None, it no longer refers to it."""
        hunts = tuple(name for prey in self.hunts if (name := new if prey == old else prey))
        becomes_on = tuple(
            (layer, name) for layer, other in self.becomes_on if (name := new if other == old else other)
        )
        becomes = (new or "") if self.becomes == old else self.becomes
        attraction = _renamed(self.attraction, old, new)
        return dataclasses.replace(self, hunts=hunts, attraction=attraction, becomes_on=becomes_on, becomes=becomes)


def _renamed(pairs: tuple[tuple[str, T], ...], old: str, new: str | None) -> tuple[tuple[str, T], ...]:
    """(name, value) pairs with one name changed, or with that pair dropped if `new` is None."""
    return tuple((name, value) for other, value in pairs if (name := new if other == old else other))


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
        for other in each.species_named:
            if other not in names:
                raise unknown("species", other, names)


def index_of(name: object, species: Sequence[Species]) -> int:
    """The position of the species with this name, in any letter case."""
    names = [each.name for each in species]
    if not isinstance(name, str) or name.strip().lower() not in names:
        raise unknown("species", name, names)
    return names.index(name.strip().lower())
