"""Times `perception.pairs` beside SciPy's k-d tree giving the same four arrays: `python -m benchmarks.pairs`.

It first checks that the two answers agree, and fails unless `pairs` is at least twice as fast.
"""

import argparse
import math
import statistics
import sys

import numpy as np
from numpy.typing import NDArray
from scipy.spatial import KDTree

import game
from benchmarks.timing import median_ms
from game.compute import accelerator
from game.sim.neighbours.fast_queries import Pairs

TARGET = 2.0
ROUNDS = 7  # the two take turns, so that a busy moment of the machine slows both


def k_d_tree_pairs(places: NDArray[np.float32], size: NDArray[np.float32], radius: float) -> Pairs:
    """Each pair is measured once and then mirrored. It is spared the sorting by i that `pairs` does."""
    first, second = KDTree(places, boxsize=size).query_pairs(radius, output_type="ndarray").T
    offset = places.take(second, axis=0) - places.take(first, axis=0)
    offset -= size * np.rint(offset / size)
    distance = np.sqrt(np.einsum("nk,nk->n", offset, offset))
    both_ways = (first, second), (second, first), (offset, -offset), (distance, distance)
    return Pairs(*map(np.concatenate, both_ways))


def check_same(ours: Pairs, theirs: Pairs, count: int, radius: float) -> None:
    """Rounding may decide a pair at the very rim either way."""
    keys = [each.i.astype(np.int64) * count + each.j for each in (ours, theirs)]
    _, *shared = np.intersect1d(*keys, return_indices=True)
    for pairs, rows in zip((ours, theirs), shared, strict=True):
        np.testing.assert_allclose(np.delete(pairs.distance, rows), radius, atol=1e-6)
    for mine, other in zip(ours.only(shared[0]), theirs.only(shared[1]), strict=True):
        np.testing.assert_allclose(mine, other, atol=1e-6)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--boids", type=int, default=10_000)
    parser.add_argument("--neighbours", type=float, default=25)
    parser.add_argument("--one-thread", action="store_true", help="The k-d tree always has one.")
    arguments = parser.parse_args()
    world = game.create("empty", seed=1, boids=arguments.boids)
    world.step()
    if arguments.one_thread:
        accelerator.switch_to(accelerator.backend(), count=1)
    perception, places, size = world.simulation.sensed().perception, world.boids.location, np.float32(world.size)
    radius = math.sqrt(arguments.neighbours * math.prod(world.size) / (math.pi * arguments.boids))
    ways = {
        "perception.pairs": lambda: perception.pairs(radius),
        "k-d tree": lambda: k_d_tree_pairs(places, size, radius),
    }
    answers = [way() for way in ways.values()]
    check_same(answers[0], answers[1], len(places), radius)
    rounds = [[median_ms(way, 5) for way in ways.values()] for _ in range(ROUNDS)]
    print(
        f"{len(places):,} boids with {len(answers[0].i) / len(places):.1f} neighbours each, on {accelerator.backend()}"
    )
    for name, times in zip(ways, zip(*rounds, strict=True), strict=True):
        print(f"{name:<18}{statistics.median(times):8.2f} ms")
    ratio = statistics.median(theirs / ours for ours, theirs in rounds)
    print(f"{ratio:.1f} times as fast; the target is {TARGET:g}")
    return int(ratio < TARGET)


if __name__ == "__main__":
    sys.exit(main())
