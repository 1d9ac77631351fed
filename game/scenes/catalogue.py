"""Every scene that the menu offers, and how a name or a file becomes a scene.

The arena, the particles and the terrarium are scenario files, which game/scenes/sandbox/scene.py plays. `SCENES`, at
the end of this module, names the file of each.
"""

import functools
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from game.render.palette import TEXT, Colour, rgb
from game.scenes.arcade.levels import LevelsScene
from game.scenes.arcade.score_attack import ScoreAttackScene
from game.scenes.arcade.versus.lobby import LobbyScene
from game.scenes.bugs.scene import BugScene
from game.scenes.level_editor.scene import LevelEditorScene
from game.scenes.library.scene import LibraryScene, open_level
from game.scenes.sandbox.opening import open_new_world, open_scenario, open_scene
from game.scenes.sandbox.presets import PresetsScene
from game.scenes.scene import Catalogue, Scene
from game.sim.base.errors import InputError
from game.storage.rule_files import RuleFile
from game.storage.toml import bug_problem, challenges, scenarios
from game.storage.worlds import check_level_unchanged


def scene_for(
    what: str | Path,
    seed: int | None = None,
    values: Mapping[str, object] | None = None,
    rule_files: Sequence[RuleFile] = (),
) -> Scene:
    """The scene for a built-in name or any kind of file, with these settings changed. It needs no window."""
    if scenarios.names_versus(what):
        if values or rule_files:
            raise InputError("Versus is the same for everybody, so it takes no --set and no --rule.")
        return LobbyScene(seed)
    path = None if scenarios.names_bug_problem(what) else scenarios.locate(what, also=["bugs", "versus"])
    if path and challenges.is_level(path):
        check_level_unchanged(seed, values, rule_files)
        return open_level(path)
    if path and not bug_problem.is_start(path):
        return open_scene(what, seed, values or {}, rule_files)
    if rule_files:
        raise InputError("Rules steer boids, so the bug problem takes none.")
    return BugScene.from_file(path, values) if path else BugScene(values)


def scene_for_text(text: str) -> Scene:
    """The scene for a pasted scenario or level."""
    if not text.strip():
        raise InputError("There is nothing on the clipboard to paste.")
    if challenges.is_level(scenarios.pasted(text)):
        return open_level(challenges.from_text(text))
    return open_scenario(scenarios.from_text(text))


CATALOGUE = Catalogue(scene_for, scene_for_text, LevelEditorScene)


@dataclass(frozen=True)
class MenuEntry:
    """One tile of the menu. `icon` is a name in `game.ui.widgets.icons.DESIGNS`."""

    title: str
    blurb: str
    icon: str
    colour: Colour
    make: Callable[[], Scene]


def _opens(name: str) -> Callable[[], Scene]:
    return functools.partial(scene_for, name)


SCENES = [
    # The sandbox scene plays assets/scenarios/arena.toml.
    MenuEntry("Boids arena", "Three species, each hunting the next", "flock", rgb("#FF5468"), _opens("arena")),
    # The bug problem has a scene of its own, in game/scenes/bugs/scene.py.
    MenuEntry("Bug problem", "Each bug walks toward the next one", "spiral", rgb("#C792FF"), _opens("bugs")),
    # The sandbox scene plays assets/scenarios/particles.toml.
    MenuEntry("Particles", "Fountains, fire, smoke and fireworks", "sparks", rgb("#FF9F45"), _opens("particles")),
    # The sandbox scene plays assets/scenarios/terrarium.toml.
    MenuEntry("Terrarium", "Flocks of paper planes, in 3D", "plane", rgb("#4A9EFF"), _opens("terrarium")),
]
WORLDS = [
    MenuEntry("New world", "Empty, for anything you can think of", "plus", TEXT, open_new_world),
    MenuEntry("Presets", "Ants, wolves, waterworks and more", "grid", TEXT, PresetsScene),
    MenuEntry("Library", "Your worlds, levels and files", "folder", TEXT, LibraryScene),
]
ARCADE = [
    MenuEntry("Challenges", "Short levels, with three stars in each", "star", rgb("#FFC857"), LevelsScene),
    MenuEntry("Score attack", "Lead a flock through endless waves", "bolt", rgb("#96F582"), ScoreAttackScene),
    MenuEntry("Versus", "Play against friends or bots", "flock", rgb("#3FE0D0"), LobbyScene),
]
ENTRIES = [*SCENES, *WORLDS, *ARCADE]
