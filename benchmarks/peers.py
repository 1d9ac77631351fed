"""Times a tick beside a k-d tree and Mesa's boids example, on the very same boids: `python -m benchmarks.peers`.

All three get the positions of one settled arena and the same radius, so their counts and neighbours match.
"""

import argparse
import statistics

import numpy as np
from mesa.examples.basic.boid_flockers.model import BoidFlockers
from numpy.typing import NDArray
from scipy.spatial import KDTree

from benchmarks.timing import median_ms, settled_arena

Array = NDArray[np.float64]


def k_d_tree_pass(places: Array, directions: Array, size: Array, radius: float) -> float:
    """Sum what cohesion, alignment and separation need, for one species; return the mean number of neighbours."""
    first, second = KDTree(places, boxsize=size).query_pairs(radius, output_type="ndarray").T
    offsets = (places[second] - places[first] + size / 2) % size - size / 2
    pushes = offsets / np.maximum((offsets * offsets).sum(axis=1, keepdims=True), 1e-12)
    for rows, others, sign in ((first, second, 1), (second, first, -1)):
        for term in (*(sign * offsets).T, *(sign * pushes).T, *directions[others].T):
            np.bincount(rows, term, len(places))
    return 2 * len(first) / len(places)


def mesa_model(places: Array, directions: Array, size: Array, radius: float) -> BoidFlockers:
    """Mesa's example with our boids in it, in a space scaled to its usual vision of 10."""
    scale = 10 / radius
    model = BoidFlockers(len(places), *(size * scale), vision=10, seed=1)
    for agent, place, direction in zip(model.agents, places, directions, strict=True):
        agent.position, agent.direction = place * scale, direction.copy()
    return model


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--boids", type=int, default=10_000)
    world = settled_arena(parser.parse_args().boids)
    size, boids = np.array(world.size), world.boids
    radius = statistics.mean(float(world.get(f"{name}.sensing_range")) for name in world.counts())
    flock = boids.position * size, boids.direction.astype(np.float64), size, radius
    times = {
        "Flockyard, a whole tick": median_ms(world.step, 120),
        "k-d tree, the neighbour pass alone": median_ms(lambda: k_d_tree_pass(*flock), 15),
        "Mesa, a whole step": median_ms(mesa_model(*flock).step, 2),
    }
    print(f"{len(boids):,} boids with {k_d_tree_pass(*flock):.1f} neighbours each")
    for name, ms in times.items():
        print(f"{name:<38}{ms:10.2f} ms{ms / min(times.values()):10.1f}×")


if __name__ == "__main__":
    main()
