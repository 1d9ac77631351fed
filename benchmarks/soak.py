"""Does memory level off? 30 simulated minutes over 200 scene changes: `python -m benchmarks.soak`. Needs Linux."""

import itertools
import os
import tempfile
from pathlib import Path

from game.compute import accelerator
from game.scenes.catalogue import ENTRIES, scene_for
from game.scenes.menu import MenuScene
from game.sim.base.units import DT
from game.storage.toml import scenarios

CHANGES, SECONDS_EACH, SPEED = 200, 9, 4


def resident_megabytes() -> float:
    return int(Path("/proc/self/statm").read_text().split()[1]) * os.sysconf("SC_PAGE_SIZE") / 2**20


def main() -> None:
    """Print the memory in use after each full round of the scenes."""
    from game.app.loop import App

    accelerator.prepare()
    presets = [lambda name=name: scene_for(name) for name in scenarios.built_in()]
    makers = [*(entry.make for entry in ENTRIES), *presets, MenuScene]
    app = App(None, headless=True)
    for change, make in enumerate(itertools.islice(itertools.cycle(makers), CHANGES), 1):
        app.scene.go(make())
        app.frame([], 0)
        app.ui.close()
        for _ in range(round(SECONDS_EACH / DT / SPEED)):
            for _ in range(SPEED - 1):
                app.scene.tick()
            app.scene.playback.paused = False
            app.frame([], DT)
        if change % len(makers) == 0:
            print(
                f"{change:4} changes, {change * SECONDS_EACH / 60:4.1f} minutes: {resident_megabytes():.0f} MB",
                flush=True,
            )
    app.close()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as home:
        os.environ.update(FLOCKYARD_HOME=home, SDL_AUDIODRIVER="dummy")
        main()
