"""The kernel that moves particles gives numpy's bits, whichever of its ways a particle takes."""

import numpy as np
import pytest

from game.compute import accelerator
from game.sim.entities import Emitter, Obstacle, Vortex, Wall
from tests.sim.worlds import world


def clutter(dimensions, swirl, emitters):
    """More surfaces than one word of the proximity map holds, and particles from resting to very fast."""
    chance = np.random.default_rng(emitters)
    places = (tuple(each) for each in chance.uniform(0.1, 0.9, (200, dimensions)).tolist())
    things = [Obstacle(next(places), 0.03) for _ in range(40)]
    things += [Wall.between(next(places), next(places)) for _ in range(4 if dimensions == 2 else 0)]
    for k in range(emitters):
        flight = {"speed": 0.05 + 0.3 * k, "drag": 0.2 * k, "bounce": k % 3 / 2, "swirl": swirl}
        things.append(Emitter(next(places), cone=360, rate=4000 / emitters, **flight))
    return [*things, Vortex(next(places))]


@pytest.mark.parametrize("edges", ["wrap", "field"])
@pytest.mark.parametrize(("dimensions", "swirl", "emitters"), [(2, 0, 2), (2, 0, 9), (2, 1, 3), (3, 1, 3)])
def test_particles_among_many_obstacles_have_the_same_bits_on_both_back_ends(
    needs_numba, dimensions, swirl, emitters, edges
):
    hashes = set()
    for backend in accelerator.BACKENDS:
        accelerator.switch_to(backend)
        sim = world(dimensions, entities=clutter(dimensions, swirl, emitters), edges=edges, gravity=1.0)
        sim.step(40)
        hashes.add(sim.state_hash())
    assert len(hashes) == 1 and len(sim.state.particles) > 2048
