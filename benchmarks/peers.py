"""Times a tick beside a k-d tree, freud and Mesa, on the very same boids: `python -m benchmarks.peers`.

All four get the positions of one settled arena and the same radius, so their counts and neighbours match.
"""

import argparse
import statistics

import freud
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


def freud_count(places: Array, size: Array, radius: float) -> float:
    """Only count each boid's neighbours, in C++ on all cores; return the mean number.

    This uses freud's default search, a tree of bounding boxes. Its `LinkCell` is far slower on these boids.
    """
    points = np.pad(places - size / 2, ((0, 0), (0, 1)))  # freud's points have a z, and its box is centred on 0
    density = freud.density.LocalDensity(r_max=radius, diameter=0).compute((freud.box.Box(*size), points))
    return float(density.num_neighbors.mean())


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
        "freud, counting the neighbours alone": median_ms(lambda: freud_count(flock[0], size, radius), 30),
        "Mesa, a whole step": median_ms(mesa_model(*flock).step, 2),
    }
    by_tree, by_freud = k_d_tree_pass(*flock), freud_count(flock[0], size, radius)
    print(f"{len(boids):,} boids with {by_tree:.2f} neighbours each, and {by_freud:.2f} by freud's count")
    for name, ms in times.items():
        print(f"{name:<38}{ms:10.2f} ms{ms / min(times.values()):10.1f}×")


if __name__ == "__main__":
    main()
