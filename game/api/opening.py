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


def create(what: PathLike = "arena", seed: int | None = None, rules: Iterable[Rule] = (), **settings: object) -> World:
    """Make a new world from a built-in scenario's name or a scenario file, with any settings changed.

    Each of the `rules` is added at weight 1.

    >>> import game
    >>> world = game.create("arena", seed=1, boids=30)
    >>> world.counts()
    {'red': 10, 'blue': 10, 'green': 10}

    The same seed always gives the same world. Without a `seed`, the file's own seed is used, or else 0.

    >>> game.create("arena", seed=1, boids=30).state_hash() == world.state_hash()
    True

    The name of one species' setting has a dot in it, so pass it in a dict:

    >>> game.create("arena", boids=30, **{"red.agility": 0.25}).get("red.agility")
    0.25
    """
    return World(worlds.start(scenarios.load(what), seed, settings, checked_rules(rules)))


def load(path: PathLike, rules: Iterable[Rule] = ()) -> World:
    """Open a saved world. `rules` must have an instance of each Python rule that had been added to it.

    A save holds the world's past too, so a loaded world can be rewound. If the past can no longer be replayed, a
    warning says so.

    >>> import game
    >>> world = game.create("arena", boids=30)
    >>> world.step(20)
    >>> world.save("run.flock")
    >>> loaded = game.load("run.flock")
    >>> loaded.tick, loaded.state_hash() == world.state_hash()
    (20, True)
    >>> loaded.seek(5)
    >>> loaded.tick
    5
    """
    given = checked_rules(rules)
    accelerator.prepare_on_demand()
    simulation, notice = saves.load(as_path(path), given)
    if notice:
        warnings.warn(notice, stacklevel=2)
    return World(simulation)


def play(world: World) -> None:
    """Open a world in the window, and return when the window is closed. `world` is then as the player left it.

    If an error in a Python rule paused the world, and the world never ran again, that error is raised.

    >>> import game
    >>> world = game.create("empty")
    >>> world.add_boids("red", [(0.4, 0.5), (0.6, 0.5)])
    >>> game.play(world)  # doctest: +SKIP
    >>> world.save("played.flock")  # with all that the player did
    """
    if not isinstance(world, World):
        raise InputError(f"play needs a World, from game.create or game.load, not {brief(world)}.")
    if rule_files.is_loading():
        return
    preflight.check(window=True)
    from game.app import launch  # imported late, so that the rest of the API needs no pygame
    from game.scenes.sandbox.scene import SandboxScene

    scene = SandboxScene(world.simulation)
    try:
        launch.run(scene)
    finally:
        world.simulation = scene.simulation
    if error := scene.unmended_error():
        raise error
