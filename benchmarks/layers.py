"""Times what four layers add to a whole frame of the default arena: `python -m benchmarks.layers`.

A shared machine changes speed from one second to the next. So two copies of the arena, one with the layers and one
without, take turns to play a short batch of frames. Each batch is compared only with the one next to it.
"""

import contextlib
import os
import statistics
import tempfile

import numpy as np

import game
from benchmarks.timing import SETTLING, median_ms
from game.app.loop import App
from game.compute import accelerator
from game.scenes.sandbox.scene import SandboxScene
from game.sim.base.units import DT

SIZE = (1920, 1080)
BATCHES = 40
FRAMES_IN_A_BATCH = 9
DABS = 60  # on each patchy layer

GRASS = {"look": "grass", "growth": 0.1}
GLOW = {"look": "glow", "diffusion": 0.0005, "decay": 0.01}
HAZE = {"look": "plain", "diffusion": 0.0005}
ZONE = {"look": "plain", "growth": 0.1}
CASES = {  # the four layers, and whether they are patchy
    "one of each look": ((GRASS, GLOW, HAZE, ZONE), False),
    "one of each look, patchy and grazed": ((GRASS, GLOW, HAZE, ZONE), True),
    "four of grass": ((GRASS,) * 4, False),
    "four that glow": ((GLOW,) * 4, False),
    "four zones, patchy and grazed": ((ZONE,) * 4, True),
}


def arena_with(layers: tuple[dict[str, object], ...], patchy: bool) -> game.World:
    """Each layer covers the whole world, unless it is patchy. Then it is dabs of paint, which the boids eat."""
    world = game.create("arena", seed=1)
    chance = np.random.default_rng(0)
    names = "abcd"[: len(layers)]
    for name, settings in zip(names, layers, strict=True):
        world.add_layer(name, fill=0 if patchy else 0.8, **settings)
    if patchy:
        for name in names:
            for place in chance.random((DABS, 2)).tolist():
                world.paint(name, place, radius=0.08)
        world.set_species("red", eats=dict.fromkeys(names, 1.0))
    world.step(SETTLING)
    return world


def batch_ms(app: App) -> float:
    return median_ms(lambda: app.frame([], DT), FRAMES_IN_A_BATCH)


def compare(plain: game.World, layered: game.World) -> str:
    apps = [App(SandboxScene(world.simulation), SIZE, headless=True) for world in (plain, layered)]
    with contextlib.closing(apps[0]), contextlib.closing(apps[1]):
        pairs = [(batch_ms(apps[0]), batch_ms(apps[1])) for _ in range(BATCHES)]
    usual = statistics.median(without for without, _ in pairs)
    added = statistics.median(with_layers - without for without, with_layers in pairs)
    ratio = statistics.median(with_layers / without for without, with_layers in pairs)
    return f"{added:.2f} ms more than {usual:.2f} ms, {ratio:.2f}× as long"


def main() -> None:
    accelerator.prepare()
    with tempfile.TemporaryDirectory(prefix="flockyard-") as home:
        os.environ["FLOCKYARD_HOME"] = home  # so that an autosave does not replace the player's own
        for name, (layers, patchy) in CASES.items():
            print(f"{name}: {compare(arena_with((), False), arena_with(layers, patchy))}")


if __name__ == "__main__":
    main()
