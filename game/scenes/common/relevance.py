"""Which settings make any difference in the present world, so that a panel can leave the others out."""

from game.sim.entities import Effect
from game.sim.model.population import GENE
from game.sim.model.species import Species
from game.sim.model.state import State


def has_catches(state: State) -> bool:
    return bool(state.settings.catch_radius) and any(each.hunts for each in state.species)


def evolves(state: State) -> bool:
    """Whether boids of one species differ in their weights, or soon will."""
    mutates = any(each.mutation and (each.birth_rate or each.offspring) for each in state.species)
    return mutates or any(name.startswith(GENE) for name in state.boids.extra)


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
        case "capacity" | "mutation":
            return bool(species.birth_rate or species.offspring)
        case "share":
            return len(state.species) > 1 and not state.flocks
    return True


def matters(name: str, state: State) -> bool:
    """Whether a setting of the world, or of any species, has any effect."""
    match name:
        case "gravity":
            return bool(state.sources)
        case "catch_radius":
            return any(each.hunts for each in state.species)
        case "recovery":
            return has_catches(state) and any(each.hunts and each.on_catch == "convert" for each in state.species)
    return any(matters_to(each, name, state) for each in state.species)


def _emits(state: State, effect: Effect) -> bool:
    return any(source.emitter.effect == effect for source in state.sources)
