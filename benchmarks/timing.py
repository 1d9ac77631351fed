"""What the benchmarks share."""

import itertools
import statistics
import time
from collections.abc import Callable

import game
from game.compute import accelerator

SETTLING = 600  # ticks


def median_ms(work: Callable[[], object], runs: int) -> float:
    """The median time of `work`, after one run that is not counted. Nor are the page faults of temporary arrays."""
    accelerator.prepare()
    accelerator.keep_freed_memory()
    stamps = []
    for _ in range(runs + 1):
        work()
        stamps.append(time.perf_counter())
    return 1000 * statistics.median(after - before for before, after in itertools.pairwise(stamps))


def settled_arena(boids: int) -> game.World:
    world = game.create("arena", seed=1, boids=boids)
    world.step(SETTLING)
    return world
