"""Where a build's streams will go, found by flying one particle from the middle of each."""

from collections.abc import Iterable, Iterator

from game.sim.base.rng import Rng
from game.sim.base.units import TICKS_PER_SECOND, Point
from game.sim.editing.commands import Edit
from game.sim.entities import Emitter, Entity
from game.sim.model.particle_pool import POSITION, STYLE, VELOCITY
from game.sim.model.state import State
from game.sim.tick import advance

Paths = list[list[Point]]  # for each emitter whose particles boids ignore, a place for every tick of flight

LONGEST = 5 * TICKS_PER_SECOND
AT_REST = 1e-3  # world units a second
_SPREADS = "radius", "cone", "speed_spread", "mass_spread", "lifetime_spread", "stars"
_ONE_PARTICLE = dict.fromkeys(_SPREADS, 0) | {"rate": 0.01, "burst": 1}


def forecasting(like: State, entities: Iterable[Entity]) -> Iterator[Paths]:
    """Fly them among these entities, in an empty world of this one's shape, and yield the paths after each tick."""
    nobody = like.boids.only(like.boids.id < 0)
    state = State(like.size, like.ground, like.settings, like.species, Rng(0), nobody, rules_version=like.rules_version)
    kept = (each for each in entities if not isinstance(each, Emitter) or each.effect == "none")
    thinned = (each.changed(_ONE_PARTICLE) if isinstance(each, Emitter) else each for each in kept)
    Edit(dict(enumerate(thinned))).apply(state)
    paths: Paths = [[] for _ in state.sources]
    yield paths
    for _ in range(LONGEST):
        advance(state, {}, None, lambda: None)
        live = state.particles.live
        if not (abs(live[VELOCITY]) > AT_REST).any() and state.tick > TICKS_PER_SECOND:
            break
        for style, place in zip(live[STYLE].tolist(), live[POSITION][: len(state.size)].T.tolist(), strict=True):
            paths[int(style) // 2].append(tuple(place))
        yield paths
