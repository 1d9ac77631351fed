"""Time whole frames of the real scene, with no window."""

import argparse
import contextlib
import json
import os
import re
import tempfile
import time
from collections.abc import Iterator

import numpy as np

from game.app.loop import App
from game.app.window import DEFAULT_SIZE
from game.arcade.bots.versus import STRENGTHS
from game.arcade.versus.flocks import SEATS
from game.cli.options import add_world_arguments, values_of, whole_number
from game.compute import accelerator
from game.scenes.arcade.versus.round import VersusScene
from game.scenes.arcade.versus.seats import Seat
from game.scenes.common.world import WorldScene
from game.scenes.sandbox.scene import SandboxScene
from game.sim.base.errors import InputError, brief
from game.sim.base.units import DT
from game.storage.toml import scenarios
from game.storage.worlds import open_world
from game.ui.widgets.pen import SMALLEST_WINDOW

LARGEST_WINDOW = (7680, 4320)
SETTLING = 600  # ticks to run before timing starts
WARMING = 30  # this many of the last of those ticks are also drawn, so that trails and caches are full


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_world_arguments(parser)
    text = "How many frames to time. Default: %(default)s."
    parser.add_argument("--frames", type=whole_number(1, 1_000_000), default=600, metavar="N", help=text)
    text = f"The size of the window, in pixels. Default: {DEFAULT_SIZE[0]}x{DEFAULT_SIZE[1]}."
    parser.add_argument("--size", type=_size, default=DEFAULT_SIZE, metavar="WxH", help=text)
    parser.add_argument("--json", action="store_true", help="Print the result as one JSON object.")


def _size(text: str) -> tuple[int, int]:
    (narrowest, lowest), (widest, highest) = SMALLEST_WINDOW, LARGEST_WINDOW
    if match := re.fullmatch(r"\s*(\d{1,9})\s*[xX×]\s*(\d{1,9})\s*", text):
        width, height = map(int, match.groups())
        if narrowest <= width <= widest and lowest <= height <= highest:
            return width, height
    raise argparse.ArgumentTypeError(
        f"it must be WIDTHxHEIGHT, from {narrowest}x{lowest} to {widest}x{highest}, not {brief(text)}"
    )


def run(arguments: argparse.Namespace) -> None:
    """Print the median frame, its 99th percentile, and the median of each of its parts, in milliseconds."""
    scene = _scene_for(arguments)
    accelerator.prepare()
    with _temporary_home():
        times = 1000 * np.array(_timed_frames(scene, arguments.frames, arguments.size))
    frame, tick, draw, ui = np.median(times, axis=0).tolist()
    milliseconds = {
        "frame_ms": frame,
        "frame_ms_p99": float(np.percentile(times[:, 0], 99)),
        "tick_ms": tick,
        "draw_ms": draw,
        "ui_ms": ui,
    }
    figures = {"boids": len(scene.state.boids), "particles": len(scene.state.particles)}
    result = figures | {"backend": accelerator.backend()} | {name: round(ms, 3) for name, ms in milliseconds.items()}
    if arguments.json:
        print(json.dumps(result))
    else:
        for name, value in result.items():
            print(f"{name.replace('_', ' '):<14}{value}")


def _scene_for(arguments: argparse.Namespace) -> WorldScene:
    """A world in the sandbox, or for Versus a round between three bots."""
    if not scenarios.names_versus(arguments.what):
        return SandboxScene(open_world(arguments.what, arguments.seed, values_of(arguments.set)).simulation)
    if arguments.set:
        raise InputError("Versus is the same for everybody, so it takes no --set.")
    return VersusScene([Seat(strength=STRENGTHS[1]) for _ in range(SEATS)], arguments.seed or 0)


def _timed_frames(scene: WorldScene, frames: int, size: tuple[int, int]) -> list[tuple[float, ...]]:
    """For each frame, the seconds that it took in all, on its one tick, on drawing and on the interface."""

    def frame() -> tuple[float, ...]:
        if isinstance(scene, VersusScene) and scene.mode.is_over():
            scene.restart()
        start = time.perf_counter()
        scene.workspace.view.tour()
        parts = app.frame([], DT)
        return time.perf_counter() - start, *parts

    with contextlib.closing(App(scene, size, headless=True)) as app:
        for _ in range(SETTLING - WARMING):
            scene.tick()
        return [frame() for _ in range(WARMING + frames)][WARMING:]


@contextlib.contextmanager
def _temporary_home() -> Iterator[None]:
    """Use a temporary home folder in the block.

    Autosave stays on, but must not replace the player's own save. Their preferences must not affect the timings.
    """
    own = os.environ.get("FLOCKYARD_HOME")
    with tempfile.TemporaryDirectory(prefix="flockyard-") as folder:
        os.environ["FLOCKYARD_HOME"] = folder
        try:
            yield
        finally:
            del os.environ["FLOCKYARD_HOME"]
            if own is not None:
                os.environ["FLOCKYARD_HOME"] = own
