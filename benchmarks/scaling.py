"""How cost grows with count, crowding and history: `python -m benchmarks.scaling`. Memory figures need Unix."""

import random
import resource
import sys
import time

import game
from benchmarks.timing import SETTLING, median_ms, settled_arena
from game.sim.base.units import TICKS_PER_SECOND
from game.sim.editing.commands import Place
from game.sim.entities import Lure


def peak_megabytes() -> float:
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)


def crush() -> None:
    """Lure 10,000 boids into one spot, with no obstacle there and nothing to keep them apart."""
    world = settled_arena(10_000)
    normal = median_ms(world.step, 120)
    for name in ("separation", "evade"):
        world.set(name, 0)
    world.simulation.do(Place(Lure((1.0, 1.0), radius=50, strength=10)))
    world.step(3 * SETTLING)
    spread = world.boids.location.std(axis=0).max()
    lured = median_ms(world.step, 120)
    print(f"10,000 boids: {normal:.2f} ms a tick; lured within {spread:.3f} u: {lured:.2f} ms, {lured / normal:.1f}×")
    print(f"peak memory so far: {peak_megabytes():.0f} MB")


def growth() -> None:
    small, large = settled_arena(10_000), settled_arena(100_000)
    few, many = median_ms(small.step, 200), median_ms(large.step, 60)
    print(f"100,000 boids: {many:.2f} ms a tick, {many / few:.1f}× the {few:.2f} ms of 10,000")
    print(f"peak memory so far: {peak_megabytes():.0f} MB")


def seeking() -> None:
    world, chance, slowest = game.create("arena", seed=1), random.Random(1), 0.0
    world.step(end := 600 * TICKS_PER_SECOND)
    for _ in range(200):
        start = time.perf_counter()
        world.seek(chance.randrange(end))
        slowest = max(slowest, time.perf_counter() - start)
    print(f"the slowest of 200 seeks in a ten-minute arena: {1000 * slowest:.0f} ms")


if __name__ == "__main__":
    crush()
    growth()
    seeking()
