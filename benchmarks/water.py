"""What water and wires must show: `python -m benchmarks.water [NAME ...]`. The tests run some of it too."""

import math
import statistics
import sys
import time
from collections.abc import Callable, Sequence

import numpy as np

import game
from game.api.world import World
from game.compute import accelerator
from game.sim.base.units import TICKS_PER_SECOND
from game.sim.water.pressure import SPACING

GRAVITY = 0.6
FLOOR = 0.9  # of every tank, in world units from the top
SKIN = 0.006  # half the thickness of a wall

# Martin and Moyce (1952), for a column twice as high as its width a: the front's place x/a at the time T = t√(2g/a).
# The figures are for a = 1.125 inches, as the PySPH project read them from the paper's figure 3.
MARTIN_AND_MOYCE = {0.849: 1.245, 1.212: 1.443, 1.602: 1.884, 2.283: 2.689, 2.95: 3.728, 3.598: 4.528}


def dry_world() -> World:
    """An empty world with solid edges. It keeps no keyframes, which only rewinding needs."""
    world = game.create("empty", edges="field")
    world.simulation.timeline.spacing = 10**9
    return world


def normalised(world: World, x: float, y: float) -> tuple[float, float]:
    return x / world.size[0], y / world.size[1]


def walls(world: World, *corners: tuple[float, float]) -> list[int]:
    """Walls from corner to corner, which are given in world units."""
    points = [normalised(world, *corner) for corner in corners]
    return [world.add_wall(points[k], points[k + 1]) for k in range(len(points) - 1)]


def pour(world: World, x: float, y: float, drops: int, **settings: object) -> None:
    world.add_emitter("water", normalised(world, x, y), radius=0.04, rate=600, supply=drops, **settings)


def run(world: World, seconds: float) -> None:
    world.simulation.step(round(seconds * TICKS_PER_SECOND))


def places(world: World) -> np.ndarray:
    return np.asarray(world.particles.position * world.size)


def depth(heights: np.ndarray) -> float:
    """The depth of a still pool is twice the height of its centre of mass."""
    return float(2 * (FLOOR - SKIN - heights.mean()))


def vessels() -> dict[str, float]:
    """Water is poured into the left of two vessels that are joined at the bottom."""
    world = dry_world()
    walls(world, (0.45, 0.1), (0.45, FLOOR), (1.05, FLOOR), (1.05, 0.1))
    walls(world, (0.75, 0.1), (0.75, 0.85))
    pour(world, 0.6, 0.4, 3000)
    run(world, 20)
    x, y = places(world).T
    return {
        "inside": int(np.count_nonzero((x > 0.45) & (x < 1.05) & (y < FLOOR))),
        "difference of levels": abs(float(np.quantile(y[x < 0.75], 0.03) - np.quantile(y[x > 0.75], 0.03))),
        "mean speed": float(np.hypot(*world.particles.velocity.T).mean()),
    }


def heights(drops: int = 1000) -> dict[str, float]:
    """How much deeper twice the drops stand in one tank."""
    depths = []
    for count in (drops, 2 * drops):
        world = dry_world()
        walls(world, (0.6, 0.1), (0.6, FLOOR), (0.8, FLOOR), (0.8, 0.1))
        pour(world, 0.7, 0.3, count)
        run(world, count / 600 + 3)
        depths.append(depth(places(world)[:, 1]))
    return {"depth": depths[0], "ratio": depths[1] / depths[0]}


def jet() -> dict[str, float]:
    """A hole is opened in the side of a tank. By Torricelli's law the jet leaves at √(2gh), at the depth h."""
    world = dry_world()
    walls(world, (0.2, 0.05), (0.2, 0.7), (0.55, 0.7), (0.55, 0.66))
    [plug] = walls(world, (0.55, 0.66), (0.55, 0.6))
    walls(world, (0.55, 0.6), (0.55, 0.05))
    pour(world, 0.37, 0.2, 3000)
    run(world, 7)
    world.remove(plug)
    run(world, 0.5)
    ratios = []
    for _ in range(10):
        run(world, 0.05)
        x, y = places(world).T
        outside = (x > 0.57) & (x < 0.6) & (y < 0.68)
        head = y[outside].mean() - np.quantile(y[x < 0.55], 0.02)
        ratios.append(np.hypot(*world.particles.velocity[outside].T).mean() / math.sqrt(2 * GRAVITY * head))
    return {"speed over √(2gh)": float(np.mean(ratios))}


def dam_break(width: float = 0.2) -> dict[str, float]:
    """A column of water collapses. Each figure is the place of its front, over that found by Martin and Moyce."""
    world = dry_world()
    left = 0.05 + SKIN
    walls(world, (0.05, 0.1), (0.05, FLOOR), (1.45, FLOOR))
    [dam] = walls(world, (left + width + SKIN, 0.1), (left + width + SKIN, FLOOR))
    pour(world, left + width / 2, 0.3, round(2.5 * width * width / SPACING**2))
    run(world, 7)
    results = {"height over width": depth(places(world)[:, 1]) / width}
    world.remove(dam)
    start = world.tick
    for moment, front in MARTIN_AND_MOYCE.items():
        world.simulation.step(start + round(moment / math.sqrt(2 * GRAVITY / width) * TICKS_PER_SECOND) - world.tick)
        results[f"T = {moment}"] = (float(np.quantile(places(world)[:, 0], 0.995)) - left) / width / front
    return results


def _mean_ticks(worlds: Sequence[World], rounds: int) -> list[float]:
    """Each world's mean tick in ms. They take turns of one second, so that the machine's slow spells hit both."""
    times: list[list[float]] = [[] for _ in worlds]
    for _ in range(rounds):
        for world, own in zip(worlds, times, strict=True):
            began = time.perf_counter()
            run(world, 1)
            own.append((time.perf_counter() - began) * 1000 / TICKS_PER_SECOND)
    return [statistics.median(each) for each in times]


def scaling() -> dict[str, float]:
    worlds = [dry_world(), dry_world()]
    for taps, world in zip((4, 8), worlds, strict=True):
        for tap in range(taps):
            pour(world, 1.5 * (tap + 0.5) / taps, 0.4, 1500)
        run(world, 4)
    few, many = _mean_ticks(worlds, 5)
    return {"ms for 6,000 drops": few, "ms for 12,000": many, "ratio": many / few}


def door() -> dict[str, float]:
    """What a door that opens twice a second adds to a tick of 20,000 boids."""
    worlds = [game.create("arena", boids=20_000) for _ in range(2)]
    doors = [world.add_wall((0.3, 0.2), (0.3, 0.8)) for world in worlds]
    worlds[1].wire(worlds[1].add_part("clock", (0.1, 0.1), period=0.5), doors[1])
    for world in worlds:
        world.simulation.timeline.spacing = 10**9
        run(world, 1)
    still, moving = _mean_ticks(worlds, 9)
    return {"ms with a wall": still, "ratio": moving / still}


EXPERIMENTS: dict[str, Callable[[], dict[str, float]]] = {
    each.__name__: each for each in (vessels, heights, jet, dam_break, scaling, door)
}

if __name__ == "__main__":
    accelerator.prepare()
    for name in sys.argv[1:] or EXPERIMENTS:
        print(name, {what: round(figure, 3) for what, figure in EXPERIMENTS[name]().items()}, flush=True)
