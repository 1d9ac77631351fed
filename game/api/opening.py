"""Makes a world, loads one, and opens one in the window."""

import warnings
from collections.abc import Iterable

from game import preflight
from game.api.arguments import checked_rules
from game.api.world import World
from game.compute import accelerator
from game.sim.base.errors import InputError, brief
from game.sim.boids.rules import Rule
from game.storage import rule_files, worlds
from game.storage.flock import saves
from game.storage.paths import PathLike, as_path
from game.storage.toml import scenarios


def create(what: PathLike = "arena", seed: int | None = None, **settings: object) -> World:
    """A new world from a built-in name or a scenario file. For one species' setting, pass `**{"red.agility": 0.3}`.

    Without a `seed` it has the file's own, or else 0.
    """
    return World(worlds.start(scenarios.load(what), seed, settings))


def load(path: PathLike, rules: Iterable[Rule] = ()) -> World:
    """A saved world, given the `rules` that had been added to it. Warns if its past can no longer be replayed."""
    given = checked_rules(rules)
    accelerator.prepare()
    simulation, notice = saves.load(as_path(path), given)
    if notice:
        warnings.warn(notice, stacklevel=2)
    return World(simulation)


def play(world: World) -> None:
    """Open a world in the window, and return when that is closed. `world` is then as the player left it.

    If a rule's error stopped the world, and it never went on, that error is raised.
    """
    if not isinstance(world, World):
        raise InputError(f"play needs a World, from game.create or game.load, not {brief(world)}.")
    if rule_files.is_loading():
        return
    preflight.check(window=True)
    from game.app import loop  # only now, so that the rest of the API needs no pygame
    from game.scenes.sandbox import SandboxScene

    scene = SandboxScene(world.simulation)
    try:
        loop.run(scene)
    finally:
        world.simulation = scene.simulation
    if error := scene.unmended_error():
        raise error
