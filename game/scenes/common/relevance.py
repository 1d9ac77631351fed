"""Which settings make any difference in the present world, so that a panel can leave the others out."""

from game.render.life.colour_scale import BY_HEADING, BY_PACE, BY_SPEED, has_hunger
from game.sim.entities import Effect, Emitter
from game.sim.model.population import AGE, ENERGY, GENE, GENERATION, MEMORY, PACE
from game.sim.model.species import GENES, Species
from game.sim.model.state import State
from game.sim.water.drops import has_liquid

# Drops do not age, and they flow instead of flying. So most of an emitter's settings mean nothing to them.
_OF_A_LIQUID = (
    "radius", "rate", "burst", "supply", "direction", "cone", "speed", "speed_spread",
    "liquid", "viscosity", "buoyancy", "effect", "colour",
)  # fmt: skip


def has_catches(state: State) -> bool:
    return bool(state.settings.catch_radius) and state.any_species("hunts")


def has_only_particles(state: State) -> bool:
    """Whether the world has emitters, and has never had a boid."""
    return bool(state.sources) and not state.next_boid


def evolves(state: State) -> bool:
    """Whether boids of one species differ in their weights, or soon will."""
    mutates = any(each.mutation and _breeds(each) for each in state.species)
    return mutates or any(GENE + rule in state.boids.extra for rule in GENES)


def speed_evolves(state: State) -> bool:
    """Whether boids of one species differ in their inherited speed, or soon will."""
    return any(each.speed_mutation and _breeds(each) for each in state.species) or PACE in state.boids.extra


def changing_species(state: State) -> set[str]:
    """The names of the species that become another, by chance or on a layer, and of those that they become."""
    names = set()
    for each in state.species:
        targets = {*dict(each.becomes_on).values(), *([each.becomes] if each.becomes and each.becomes_rate else [])}
        if targets - {each.name}:
            names |= {each.name, *targets}
    return names


def matters_to(species: Species, name: str, state: State) -> bool:
    """Whether the species setting of this name has any effect on this species."""
    catches = bool(species.hunts and state.settings.catch_radius)
    match name:
        case "chase":
            return bool(species.hunts)
        case "evade":
            return any(species.name in each.hunts for each in state.species) or _emits(state, Effect.FEAR)
        case "on_catch" | "catch_chance":
            return catches
        case "affinity":
            return bool(species.attraction)
        case "forage":
            return _emits(state, Effect.FOOD)
        case "offspring":
            return (catches and species.on_catch == "eat") or _emits(state, Effect.FOOD)
        case "capacity" | "mutation" | "speed_mutation":
            return _breeds(species)
        case "meal":
            return bool(species.hunger) and (catches or _emits(state, Effect.FOOD))
        case "speed_cost":
            return bool(species.hunger and species.speed_mutation)
        case "becomes_rate":
            return bool(species.becomes)
        case "sniff":
            return bool(species.seeks)
        case "water":
            return has_liquid(state)
        case "share":
            return len(state.species) > 1 and not state.flocks
    return True


def matters_to_emitter(emitter: Emitter, name: str) -> bool:
    """Whether the emitter setting of this name has any effect on this emitter."""
    return name in _OF_A_LIQUID if emitter.liquid else name != "viscosity"


def matters(name: str, state: State) -> bool:
    """Whether a setting of the world, or of any species, has any effect."""
    match name:
        case "gravity":
            return bool(state.sources)
        case "catch_radius":
            return state.any_species("hunts")
        case "recovery":
            return has_catches(state) and any(each.hunts and each.on_catch == "convert" for each in state.species)
    return any(matters_to(each, name, state) for each in state.species)


def _breeds(species: Species) -> bool:
    return bool(species.birth_rate or species.offspring or species.hunger)


def _emits(state: State, effect: Effect) -> bool:
    return any(source.emitter.effect == effect for source in state.sources)


def colourings(state: State) -> list[str]:
    """The properties by which the boids of this world can be coloured."""
    breeds = GENERATION in state.boids.extra or any(map(_breeds, state.species))
    return [
        "species",
        "flock",
        BY_SPEED,
        BY_HEADING,
        *([AGE] if AGE in state.boids.extra or state.any_species("lives") else []),
        *([GENERATION] if breeds else []),
        *([ENERGY] if has_hunger(state) else []),
        *([BY_PACE] if state.any_species("speed_mutation") else []),
        *(rule for rule in GENES if evolves(state) and matters(rule, state)),
        *(MEMORY + name for name in state.boids.remembered()),
    ]
