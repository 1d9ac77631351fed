"""Random worlds for Surprise me, and small random changes for Mutate.

Settings drawn at random from their whole ranges nearly always give a dull world. So a surprise is drawn from one of a
few families, each of which varies round values that are known to work.
"""

import colorsys
import dataclasses
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple, TypeVar

from game.sim.base.rng import Rng
from game.sim.entities import Entity, Lure, Obstacle, Vortex
from game.sim.model.releases import Flock
from game.sim.model.species import GENES, SHAPES, Species
from game.sim.model.world_settings import WorldSettings
from game.sim.scenario import Scenario

T = TypeVar("T")

NUDGE = 0.25  # the most that Mutate changes a setting by, as a share of it, and an attraction by outright
_NUDGED = (*GENES, "agility", "max_speed", "wander", "sensing_range", "personal_space")
_LENGTHS = ("sensing_range", "personal_space")
_HUES = ("ruby", "coral", "gold", "lime", "fern", "jade", "aqua", "sky", "iris", "violet", "orchid", "rose")
_MOODS = ("Restless", "Midnight", "Wild", "Electric", "Drifting", "Hidden", "Tangled", "Bright", "Strange", "Distant")
_SOLO: dict[str, Any] = {"cohesion": 0, "alignment": 0, "separation": 0}  # no flocking


class _Chance:
    """Single draws from a world's generator. They are rounded, so that an exported surprise is easy to read."""

    def __init__(self, seed: int) -> None:
        self._rng = Rng(seed)

    def between(self, low: float, high: float) -> float:
        return round(low + (high - low) * float(self._rng.uniform(1)[0]), 3)

    def whole(self, low: int, high: int) -> int:
        """From `low` to `high`, both included."""
        return low + int(float(self._rng.uniform(1)[0]) * (high - low + 1))

    def one_of(self, options: Sequence[T]) -> T:
        return options[self.whole(0, len(options) - 1)]

    def place(self) -> tuple[float, float]:
        return self.between(0.15, 0.85), self.between(0.2, 0.8)


class _Draft(NamedTuple):
    """A world of one family, in 2D."""

    nouns: tuple[str, ...]  # for its title
    about: str
    species: list[Species]
    settings: WorldSettings
    entities: tuple[Entity, ...] = ()
    flocks: tuple[Flock, ...] = ()


def surprise(build: Scenario, seed: int) -> Scenario:
    """A new world with as many dimensions as `build`. The same seed gives the same one."""
    chance = _Chance(seed)
    families = _FAMILIES if build.dimensions == 2 else _FAMILIES_IN_3D
    draft = families[seed % len(families)](chance)  # so that one seed after another never repeats a family
    if build.dimensions == 3:
        draft = _in_3d(draft, chance)
    title, hint = f"{chance.one_of(_MOODS)} {chance.one_of(draft.nouns)}", "Mutate it, or ask for another surprise"
    species, dimensions = tuple(draft.species), build.dimensions
    return Scenario(title, species, draft.settings, dimensions, draft.flocks, draft.entities, draft.about, hint, seed)


def mutate(species: tuple[Species, ...], seed: int) -> tuple[Species, ...]:
    """The same species, each a little different. A rule that a species ignores stays ignored."""
    chance, declared, mutants = _Chance(seed), Species.declared(), []
    for each in species:
        values = {name: round(getattr(each, name) * chance.between(1 - NUDGE, 1 + NUDGE), 4) for name in _NUDGED}
        mutant = each.changed({name: _within(x, declared[name].low, declared[name].high) for name, x in values.items()})
        if pulls := dict(each.attraction):
            nudged = ((other.name, pulls.get(other.name, 0) + chance.between(-NUDGE, NUDGE)) for other in species)
            mutant = dataclasses.replace(mutant, attraction=tuple((n, _within(round(x, 3), -1, 1)) for n, x in nudged))
        mutants.append(mutant)
    return tuple(mutants)


def _within(value: float, low: float, high: float) -> float:
    return min(max(value, low), high)


def _cast(chance: _Chance, count: int, **shared: Any) -> list[Species]:
    """Species that are named for their colours, which lie well apart on the wheel, each with a shape of its own."""
    first, first_shape = chance.whole(0, len(_HUES) - 1), chance.whole(0, len(SHAPES) - 1)
    step, saturation = chance.whole(2, len(_HUES) // count), chance.between(0.55, 0.75)
    species = []
    for k in range(count):
        hue = (first + k * step) % len(_HUES)
        channels = colorsys.hsv_to_rgb((hue - 0.3) / len(_HUES) % 1, saturation, 1)
        colour = "#" + "".join(f"{round(255 * channel):02X}" for channel in channels)
        species.append(Species(_HUES[hue], colour=colour, shape=SHAPES[(first_shape + k) % len(SHAPES)], **shared))
    return species


def _in_a_ring(species: list[Species], steps: Sequence[int] = (1,)) -> list[Species]:
    """Each hunts those that are these `steps` further along."""
    return [
        dataclasses.replace(each, hunts=tuple(species[(k + step) % len(species)].name for step in steps))
        for k, each in enumerate(species)
    ]


def _rocks(chance: _Chance, most: int) -> tuple[Entity, ...]:
    return tuple(Obstacle(chance.place(), chance.between(0.04, 0.12)) for _ in range(chance.whole(0, most)))


def _hunting_web(chance: _Chance) -> _Draft:
    count = chance.whole(3, 6)
    species = _cast(
        chance, count, cohesion=chance.between(0.15, 0.4), alignment=chance.between(0.4, 1.2), separation=1.3,
        chase=chance.between(0.15, 0.3), evade=1.2, wander=0.3, sensing_range=0.085,
        personal_space=chance.between(0.024, 0.04),
    )  # fmt: skip
    steps = (1, 3) if count == 5 else (1,)
    settings = WorldSettings(boids=count * chance.whole(250, 400), catch_radius=0.006)
    about = "Each species hunts another, and whoever is caught changes sides."
    return _Draft(("feud", "war", "rivals"), about, _in_a_ring(species, steps), settings, _rocks(chance, 4))


def _particle_life(chance: _Chance) -> _Draft:
    """A table of attractions in which each species runs after the next, so that it never settles.

    A species that is drawn to its own by much more than 0.4 packs into a few dense lumps.
    """
    count, reach = chance.whole(4, 6), chance.between(0.1, 0.15)
    species = _cast(
        chance, count, **_SOLO, affinity=1.2, agility=0.6, acceleration=0.4, min_speed=0, max_speed=0.4, speed_spread=0,
        sensing_range=reach, personal_space=round(0.46 * reach, 3),
    )  # fmt: skip
    own, behind, shape = chance.between(0.22, 0.38), chance.between(-0.15, 0.15), chance.one_of(SHAPES)
    for k, each in enumerate(species):
        pulls = [chance.between(-0.5, -0.1) for _ in species]
        pulls[k], pulls[k - 1], pulls[(k + 1) % count] = own, behind, chance.between(0.25, 0.5)
        attraction = tuple((other.name, pull) for other, pull in zip(species, pulls, strict=True))
        species[k] = dataclasses.replace(each, attraction=attraction, shape=shape)
    settings = WorldSettings(boids=chance.whole(1600, 2400), width=2.4, height=1.6)
    return _Draft(("soup", "plankton", "microbes"), "Nothing here but attraction and repulsion.", species, settings)


def _ecosystem(chance: _Chance) -> _Draft:
    """Grazers that breed, and a hunter that lives on them."""
    *grazers, hunter = _cast(chance, chance.whole(2, 4), cohesion=0, wander=0.5, personal_space=0.05, mutation=0.03)
    grazing = {"max_speed": 0.2, "evade": 0.3, "birth_rate": chance.between(0.35, 0.5), "share": 11 / len(grazers)}
    species = [
        each.changed(grazing | {"alignment": chance.between(0, 0.2), "capacity": 12 // len(grazers) + 2})
        for each in grazers
    ]
    hunting = {"max_speed": 0.24, "chase": 1, "alignment": 0, "on_catch": "eat", "offspring": 0.3, "death_rate": 0.25}
    hunter = hunter.changed(hunting | {"capacity": chance.whole(2, 4)})
    species.append(dataclasses.replace(hunter, hunts=tuple(each.name for each in grazers)))
    settings = WorldSettings(boids=1200, width=2.4, height=1.6, catch_radius=0.01)
    about = "Grazers breed, and a hunter lives on them. Their numbers rise and fall."
    return _Draft(("meadow", "pasture", "savanna"), about, species, settings, _rocks(chance, 5))


def _shoals(chance: _Chance) -> _Draft:
    """Big flocks, and a few hunters that scatter them but never make a kill."""
    *shoals, hunter = _cast(chance, chance.whole(2, 4), wander=0.3, sensing_range=0.12)
    species = [
        each.changed({
            "cohesion": chance.between(0.2, 0.45), "alignment": chance.between(0.6, 1.3), "separation": 1.9, "evade": 4,
            "agility": 0.2, "min_speed": 0.2, "max_speed": chance.between(0.35, 0.5), "share": 100 / len(shoals),
            "personal_space": chance.between(0.025, 0.05),
        })
        for each in shoals
    ]  # fmt: skip
    hunter = hunter.changed(_SOLO | {"chase": 1, "agility": 0.04, "min_speed": 0.35, "max_speed": 0.6, "share": 0.6})
    species.append(dataclasses.replace(hunter, hunts=tuple(each.name for each in shoals)))
    settings = WorldSettings(boids=chance.whole(1200, 2200), edges="field", catch_radius=0)
    about = "A few hunters tear through the shoals, but never make a kill."
    return _Draft(("reef", "shoals", "lagoon"), about, species, settings, (Lure((0.5, 0.5), 2.5, 0.15),))


def _fronts(chance: _Chance) -> _Draft:
    """Fast breeders that eat each other in a ring. They start in patches, since a fine mixture eats itself bare."""
    speed = chance.between(0.08, 0.13)
    species = _cast(
        chance, 3, **_SOLO, chase=0.3, evade=0, wander=3, agility=0.5, min_speed=speed, max_speed=speed,
        sensing_range=0.03, on_catch="eat", birth_rate=5, capacity=chance.whole(5, 7),
    )  # fmt: skip
    species = [each.changed({"separation": chance.one_of((0, 0.2)), "personal_space": 0.02}) for each in species]
    patches = tuple(Flock(each.name, chance.place(), spread=0.16, aligned=False) for each in species * 6)
    settings = WorldSettings(boids=100 * len(patches), width=2.1, height=1.4, catch_radius=0.02)
    about = "Each colour spreads into the next, like fire through grass."
    return _Draft(("tides", "wildfire", "frontiers"), about, _in_a_ring(species), settings, _rocks(chance, 3), patches)


def _whirlpools(chance: _Chance) -> _Draft:
    """Flocks that leave each other alone, in a current."""
    species = [
        each.changed({
            "alignment": chance.between(0.3, 1), "cohesion": chance.between(0, 0.15), "agility": 0.05,
            "max_speed": chance.between(0.25, 0.5), "personal_space": chance.between(0.035, 0.06),
        })
        for each in _cast(chance, chance.whole(2, 5), separation=1.5, wander=0.3, min_speed=0.18)
    ]  # fmt: skip
    count = chance.whole(1, 3)
    places = [(round((k + 0.5) / count, 3), chance.between(0.35, 0.65)) for k in range(count)]
    vortices = tuple(Vortex(place, round(0.75 / count, 3), chance.between(0.15, 0.3)) for place in places)
    settings = WorldSettings(boids=chance.whole(1200, 2000))
    return _Draft(("whirlpools", "eddies", "maelstrom"), "Flocks ride the currents.", species, settings, vortices)


def _in_3d(draft: _Draft, chance: _Chance) -> _Draft:
    """Boids are further apart in a box than on a plane, so there they sense and catch from further off."""
    species = [
        each.changed({name: round(1.9 * getattr(each, name), 3) for name in _LENGTHS} | {"avoid": 5})
        for each in draft.species
    ]
    flat = draft.settings
    settings = WorldSettings(
        boids=min(flat.boids // 2, 900), edges="field", ground=chance.between(0.08, 0.26),
        catch_radius=round(3 * flat.catch_radius, 3),
    )  # fmt: skip
    entities = tuple(dataclasses.replace(each, position=(*each.position, 0.5)) for each in draft.entities)
    return draft._replace(species=species, settings=settings, entities=entities)


_Family = Callable[[_Chance], _Draft]
_FAMILIES: tuple[_Family, ...] = (_particle_life, _hunting_web, _whirlpools, _ecosystem, _shoals, _fronts)
_FAMILIES_IN_3D: tuple[_Family, ...] = (_particle_life, _hunting_web, _whirlpools, _ecosystem, _shoals)
