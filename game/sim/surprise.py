"""Random worlds for Surprise me, and small random changes for Mutate.

Settings drawn at random from their whole ranges nearly always give a dull world. So a surprise is drawn from one of a
few families, each of which stays near values that are known to work.
"""

import colorsys
import dataclasses
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple, TypeVar

from game.sim.base.rng import Rng
from game.sim.entities import Entity, Lure, Obstacle, Vortex
from game.sim.model.layer import Layer
from game.sim.model.releases import Flock
from game.sim.model.species import GENES, SHAPES, Species
from game.sim.model.world_settings import WorldSettings
from game.sim.scenario import Scenario

T = TypeVar("T")

NUDGE = 0.25  # Mutate changes a setting by up to this share of its value, and an attraction by up to this amount
_NUDGED = (*GENES, "agility", "max_speed", "wander", "sensing_range", "personal_space")
_LENGTHS = ("sensing_range", "personal_space")
_HUES = ("ruby", "coral", "gold", "lime", "fern", "jade", "aqua", "sky", "iris", "violet", "orchid", "rose")
_MOODS = ("Restless", "Midnight", "Wild", "Electric", "Drifting", "Hidden", "Tangled", "Bright", "Strange", "Distant")
_NO_FLOCKING: dict[str, Any] = {"cohesion": 0, "alignment": 0, "separation": 0}


class _RandomValues:
    """Single random values from a seed. They are rounded, so that an exported surprise is easy to read."""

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


class _Recipe(NamedTuple):
    """A world of one family, in 2D."""

    nouns: tuple[str, ...]  # for its title
    about: str
    species: list[Species]
    settings: WorldSettings
    entities: tuple[Entity, ...] = ()
    flocks: tuple[Flock, ...] = ()
    layers: tuple[Layer, ...] = ()


def surprise(build: Scenario, seed: int) -> Scenario:
    """A new world with as many dimensions as `build`. The same seed gives the same one."""
    random = _RandomValues(seed)
    families = _FAMILIES if build.dimensions == 2 else _FAMILIES_IN_3D
    recipe = families[seed % len(families)](random)  # so that consecutive seeds give different families
    if build.dimensions == 3:
        recipe = _in_3d(recipe, random)
    title = f"{random.one_of(_MOODS)} {random.one_of(recipe.nouns)}"
    hint = "Mutate it, or ask for another surprise"
    species = tuple(recipe.species)
    dimensions = build.dimensions
    return Scenario(
        title, species, recipe.settings, dimensions, recipe.flocks, recipe.entities, recipe.about, hint, seed,
        layers=recipe.layers,
    )  # fmt: skip


def mutate(species: tuple[Species, ...], seed: int) -> tuple[Species, ...]:
    """The same species, each a little different. A rule that a species ignores stays ignored."""
    random = _RandomValues(seed)
    declared = Species.declared()
    mutants = []
    for each in species:
        values = {name: round(getattr(each, name) * random.between(1 - NUDGE, 1 + NUDGE), 4) for name in _NUDGED}
        mutant = each.changed({name: _within(x, declared[name].low, declared[name].high) for name, x in values.items()})
        if pulls := dict(each.attraction):
            nudged = ((other.name, pulls.get(other.name, 0) + random.between(-NUDGE, NUDGE)) for other in species)
            mutant = dataclasses.replace(mutant, attraction=tuple((n, _within(round(x, 3), -1, 1)) for n, x in nudged))
        mutants.append(mutant)
    return tuple(mutants)


def _within(value: float, low: float, high: float) -> float:
    return min(max(value, low), high)


def _new_species(random: _RandomValues, count: int, **shared: Any) -> list[Species]:
    """Species that are named after their colours, which are well apart on the colour wheel. Each has its own shape."""
    first = random.whole(0, len(_HUES) - 1)
    first_shape = random.whole(0, len(SHAPES) - 1)
    step = random.whole(2, len(_HUES) // count)
    saturation = random.between(0.55, 0.75)
    species = []
    for k in range(count):
        hue = (first + k * step) % len(_HUES)
        channels = colorsys.hsv_to_rgb((hue - 0.3) / len(_HUES) % 1, saturation, 1)
        colour = "#" + "".join(f"{round(255 * channel):02X}" for channel in channels)
        species.append(Species(_HUES[hue], colour=colour, shape=SHAPES[(first_shape + k) % len(SHAPES)], **shared))
    return species


def _in_a_ring(species: list[Species], steps: Sequence[int] = (1,)) -> list[Species]:
    """Make the species hunt in a ring, as in rock-paper-scissors. Each hunts those that are `steps` further along."""
    return [
        dataclasses.replace(each, hunts=tuple(species[(k + step) % len(species)].name for step in steps))
        for k, each in enumerate(species)
    ]


def _rocks(random: _RandomValues, most: int) -> tuple[Entity, ...]:
    return tuple(Obstacle(random.place(), random.between(0.04, 0.12)) for _ in range(random.whole(0, most)))


def _hunting_web(random: _RandomValues) -> _Recipe:
    count = random.whole(3, 6)
    species = _new_species(
        random, count, cohesion=random.between(0.15, 0.4), alignment=random.between(0.4, 1.2), separation=1.3,
        chase=random.between(0.15, 0.3), evade=1.2, wander=0.3, sensing_range=0.085,
        personal_space=random.between(0.024, 0.04),
    )  # fmt: skip
    steps = (1, 3) if count == 5 else (1,)
    settings = WorldSettings(boids=count * random.whole(250, 400), catch_radius=0.006)
    about = "Each species hunts another, and whoever is caught changes sides."
    return _Recipe(("feud", "war", "rivals"), about, _in_a_ring(species, steps), settings, _rocks(random, 4))


def _particle_life(random: _RandomValues) -> _Recipe:
    """Particle Life, with attractions that make each species chase the next, so that the world never settles.

    A species that is attracted to itself by much more than 0.4 packs into a few dense lumps.
    """
    count = random.whole(4, 6)
    reach = random.between(0.1, 0.15)
    species = _new_species(
        random, count, **_NO_FLOCKING, affinity=1.2, agility=0.6, acceleration=0.4, min_speed=0, max_speed=0.4,
        speed_spread=0, sensing_range=reach, personal_space=round(0.46 * reach, 3),
    )  # fmt: skip
    own = random.between(0.22, 0.38)
    behind = random.between(-0.15, 0.15)
    shape = random.one_of(SHAPES)
    for k, each in enumerate(species):
        pulls = [random.between(-0.5, -0.1) for _ in species]
        pulls[k] = own
        pulls[k - 1] = behind
        pulls[(k + 1) % count] = random.between(0.25, 0.5)
        attraction = tuple((other.name, pull) for other, pull in zip(species, pulls, strict=True))
        species[k] = dataclasses.replace(each, attraction=attraction, shape=shape)
    settings = WorldSettings(boids=random.whole(1600, 2400), width=2.4, height=1.6)
    return _Recipe(("soup", "plankton", "microbes"), "Nothing here but attraction and repulsion.", species, settings)


def _ecosystem(random: _RandomValues) -> _Recipe:
    """Grazers that breed, and a hunter that lives on them."""
    *grazers, hunter = _new_species(
        random, random.whole(2, 4), cohesion=0, wander=0.5, personal_space=0.05, mutation=0.03
    )
    grazing = {"max_speed": 0.2, "evade": 0.3, "birth_rate": random.between(0.35, 0.5), "share": 11 / len(grazers)}
    species = [
        each.changed(grazing | {"alignment": random.between(0, 0.2), "capacity": 12 // len(grazers) + 2})
        for each in grazers
    ]
    hunting = {"max_speed": 0.24, "chase": 1, "alignment": 0, "on_catch": "eat", "offspring": 0.3, "death_rate": 0.25}
    hunter = hunter.changed(hunting | {"capacity": random.whole(2, 4)})
    species.append(dataclasses.replace(hunter, hunts=tuple(each.name for each in grazers)))
    settings = WorldSettings(boids=1200, width=2.4, height=1.6, catch_radius=0.01)
    about = "Grazers breed, and a hunter lives on them. Their numbers rise and fall."
    return _Recipe(("meadow", "pasture", "savanna"), about, species, settings, _rocks(random, 5))


def _shoals(random: _RandomValues) -> _Recipe:
    """Big flocks, and a few hunters that scatter them but never make a kill."""
    *shoals, hunter = _new_species(random, random.whole(2, 4), wander=0.3, sensing_range=0.12)
    species = [
        each.changed({
            "cohesion": random.between(0.2, 0.45), "alignment": random.between(0.6, 1.3), "separation": 1.9, "evade": 4,
            "agility": 0.2, "min_speed": 0.2, "max_speed": random.between(0.35, 0.5), "share": 100 / len(shoals),
            "personal_space": random.between(0.025, 0.05),
        })
        for each in shoals
    ]  # fmt: skip
    hunter = hunter.changed(
        _NO_FLOCKING | {"chase": 1, "agility": 0.04, "min_speed": 0.35, "max_speed": 0.6, "share": 0.6}
    )
    species.append(dataclasses.replace(hunter, hunts=tuple(each.name for each in shoals)))
    settings = WorldSettings(boids=random.whole(1200, 2200), edges="field", catch_radius=0)
    about = "A few hunters tear through the shoals, but never make a kill."
    return _Recipe(("reef", "shoals", "lagoon"), about, species, settings, (Lure((0.5, 0.5), 2.5, 0.15),))


def _fronts(random: _RandomValues) -> _Recipe:
    """Fast breeders that eat each other in a ring. They start in patches, because if well mixed they would die out."""
    speed = random.between(0.08, 0.13)
    species = _new_species(
        random, 3, **_NO_FLOCKING, chase=0.3, evade=0, wander=3, agility=0.5, min_speed=speed, max_speed=speed,
        sensing_range=0.03, on_catch="eat", birth_rate=5, capacity=random.whole(5, 7),
    )  # fmt: skip
    species = [each.changed({"separation": random.one_of((0, 0.2)), "personal_space": 0.02}) for each in species]
    patches = tuple(Flock(each.name, random.place(), spread=0.16, aligned=False) for each in species * 6)
    settings = WorldSettings(boids=100 * len(patches), width=2.1, height=1.4, catch_radius=0.02)
    about = "Each colour spreads into the next, like fire through grass."
    return _Recipe(("tides", "wildfire", "frontiers"), about, _in_a_ring(species), settings, _rocks(random, 3), patches)


def _whirlpools(random: _RandomValues) -> _Recipe:
    """Flocks that leave each other alone, in a current."""
    species = [
        each.changed({
            "alignment": random.between(0.3, 1), "cohesion": random.between(0, 0.15), "agility": 0.05,
            "max_speed": random.between(0.25, 0.5), "personal_space": random.between(0.035, 0.06),
        })
        for each in _new_species(random, random.whole(2, 5), separation=1.5, wander=0.3, min_speed=0.18)
    ]  # fmt: skip
    count = random.whole(1, 3)
    places = [(round((k + 0.5) / count, 3), random.between(0.35, 0.65)) for k in range(count)]
    vortices = tuple(Vortex(place, round(0.75 / count, 3), random.between(0.15, 0.3)) for place in places)
    settings = WorldSettings(boids=random.whole(1200, 2000))
    return _Recipe(("whirlpools", "eddies", "maelstrom"), "Flocks ride the currents.", species, settings, vortices)


def _moulds(random: _RandomValues) -> _Recipe:
    """Slime moulds that each follow their own trail, and avoid the others'.

    Now and then a speck joins the next mould, and leaves its vein. That keeps the veins branching.
    """
    speed = random.between(0.2, 0.32)
    species = _new_species(
        random, random.whole(2, 3), **_NO_FLOCKING, min_speed=speed, max_speed=speed, agility=0.25, size=0.25,
        wander=random.between(1.5, 3), sensing_range=random.between(0.04, 0.07), becomes_rate=random.between(0.2, 0.6),
    )  # fmt: skip
    decay = random.between(1.5, 3)
    trails = tuple(
        Layer(f"{each.name} trail", diffusion=0.0002, decay=decay, colour=each.colour, look="glow") for each in species
    )
    dislike = random.between(0.2, 0.6)
    for k, own in enumerate(trails):
        seeks = tuple((trail.name, 1 if trail is own else -dislike) for trail in trails)
        following = species[(k + 1) % len(species)].name
        species[k] = dataclasses.replace(species[k], seeks=seeks, lays=((own.name, 5),), becomes=following)
    settings = WorldSettings(boids=random.whole(5000, 7000), width=2.4, height=1.6)
    about = "Each mould follows its own trail, and shuns the others'."
    return _Recipe(("moulds", "veins", "roots"), about, species, settings, _rocks(random, 3), layers=trails)


def _in_3d(recipe: _Recipe, random: _RandomValues) -> _Recipe:
    """Adapt a recipe to 3D. Boids are further apart there, so they sense and catch from further away."""
    species = [
        each.changed({name: round(1.9 * getattr(each, name), 3) for name in _LENGTHS} | {"avoid": 5})
        for each in recipe.species
    ]
    flat = recipe.settings
    settings = WorldSettings(
        boids=min(flat.boids // 2, 900), edges="field", ground=random.between(0.08, 0.26),
        catch_radius=round(3 * flat.catch_radius, 3),
    )  # fmt: skip
    entities = tuple(dataclasses.replace(each, position=(*each.position, 0.5)) for each in recipe.entities)
    return recipe._replace(species=species, settings=settings, entities=entities)


_Family = Callable[[_RandomValues], _Recipe]
_FAMILIES: tuple[_Family, ...] = (_particle_life, _hunting_web, _whirlpools, _ecosystem, _shoals, _fronts, _moulds)
_FAMILIES_IN_3D: tuple[_Family, ...] = (_particle_life, _hunting_web, _whirlpools, _ecosystem, _shoals)
