"""Every scene that the menu offers, and how a name or a file becomes a scene."""

import functools
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path

from game.render.palette import Colour, rgb
from game.scenes.arcade.levels import LevelsScene
from game.scenes.arcade.score_attack import ScoreAttackScene
from game.scenes.bugs import BugScene
from game.scenes.sandbox import open_scene
from game.scenes.scene import Scene
from game.storage.toml.scenarios import names_bug_problem


def scene_for(what: str | Path, seed: int | None = None, values: Mapping[str, object] | None = None) -> Scene:
    """The scene for a built-in name, a scenario file or a save, with these settings changed. It needs no window."""
    return BugScene(values) if names_bug_problem(what) else open_scene(what, seed, values or {})


@dataclass(frozen=True)
class MenuEntry:
    """One line of the menu. `icon` is a name in `game.ui.icons.DESIGNS`."""

    title: str
    blurb: str
    icon: str
    colour: Colour
    make: Callable[[], Scene]


def _opens(name: str) -> Callable[[], Scene]:
    return functools.partial(scene_for, name)


ENTRIES = [
    MenuEntry("Boids arena", "Three species, each hunting the next", "flock", rgb("#FF5468"), _opens("arena")),
    MenuEntry("Bug problem", "Each bug walks toward the next one", "spiral", rgb("#C792FF"), _opens("bugs")),
    MenuEntry("Particles", "Fountains, fire, smoke and fireworks", "sparks", rgb("#FF9F45"), _opens("particles")),
    MenuEntry("Terrarium", "Flocks of paper planes, in 3D", "plane", rgb("#4A9EFF"), _opens("terrarium")),
    MenuEntry("Challenges", "Short levels, with three stars in each", "star", rgb("#FFC857"), LevelsScene),
    MenuEntry("Score attack", "Lead a flock through endless waves", "bolt", rgb("#96F582"), ScoreAttackScene),
]
