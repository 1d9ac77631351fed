"""Predicts where streams of particles will go, by simulating one particle from the centre of each emitter."""

from collections.abc import Iterable, Iterator

from game.sim.base.particle_pool import POSITION, STYLE, VELOCITY
from game.sim.base.rng import Rng
from game.sim.base.units import TICKS_PER_SECOND, Point
from game.sim.editing.commands import Edit
from game.sim.entities import Clock, Effect, Emitter, Entity, PushButton, Relay, Sensor
from game.sim.model.state import State
from game.sim.tick import advance

Paths = list[list[Point]]  # for each emitter that has a path, its particle's position at each tick

LONGEST = 5 * TICKS_PER_SECOND
AT_REST = 1e-3  # world units a second
_SPREADS = "radius", "cone", "speed_spread", "mass_spread", "lifetime_spread", "stars"
_ONE_PARTICLE = dict.fromkeys(_SPREADS, 0) | {"rate": 0.01, "burst": 1}


def shapes_paths(entity: Entity) -> bool:
    """Whether this entity gives off particles that have a path, or can change their way."""
    if isinstance(entity, Emitter):
        return entity.effect == Effect.NONE and not entity.liquid
    return not isinstance(entity, Sensor | Clock | PushButton | Relay)


def forecasting(like: State, entities: Iterable[Entity]) -> Iterator[Paths]:
    """Simulate the particles in a world shaped as `like`, with these entities and no boids.

    Wires are left out, and so every entity works. A lone particle would not set off a sensor as its stream does.
    Water has no path, because a lone drop does not go where a pool would.
    The paths so far are yielded after each tick, so that the caller can spread the work over several frames.
    """
    no_boids = like.boids.only(like.boids.id < 0)
    state = State(
        like.size, like.ground, like.settings, like.species, Rng(0), no_boids, rules_version=like.rules_version
    )
    kept = (each.rewired({}) for each in entities if shapes_paths(each))
    single_shot = (each.changed(_ONE_PARTICLE) if isinstance(each, Emitter) else each for each in kept)
    Edit(dict(enumerate(single_shot))).apply(state)
    paths: Paths = [[] for _ in state.sources]
    yield paths
    for _ in range(LONGEST if paths else 0):
        advance(state, {}, None, lambda: None)
        live = state.particles.live
        if not (abs(live[VELOCITY]) > AT_REST).any() and state.tick > TICKS_PER_SECOND:
            break
        for style, place in zip(live[STYLE].tolist(), live[POSITION][: len(state.size)].T.tolist(), strict=True):
            paths[int(style) // 2].append(tuple(place))
        yield paths
