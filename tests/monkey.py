"""Monkey testing: seeded random input in every scene. For a long run: `python -m tests.monkey EVENTS [SEED]`."""

import collections
import contextlib
import itertools
import os
import random
import sys
import tempfile
from pathlib import Path
from unittest import mock

import numpy as np
import pygame

from game.compute import accelerator
from game.scenes import catalogue
from game.scenes.arcade.challenge import challenge_scene
from game.scenes.arcade.versus.round import VersusScene
from game.scenes.arcade.versus.seats import Seat
from game.scenes.level_editor.scene import LevelEditorScene
from game.scenes.library.scene import LibraryScene
from game.scenes.menu import MenuScene
from game.scenes.sandbox.scene import SandboxScene
from game.scenes.scene import Exit
from game.sim.base import serialise
from game.sim.base.errors import InputError
from game.sim.editing.differences import differ
from game.sim.model.build import Build
from game.sim.simulation import Simulation
from game.storage import atomic
from game.storage.toml import challenges, scenarios
from game.ui.input.card_guard import LONGEST_GUARD
from game.ui.input.devices import MOUSE
from tests.driver import Driver, reachable_controls

CHORDS = [
    *(".", ",", "[", "]", "space", "tab", "home", "end", "delete", "enter", "backspace", "lshift"),
    *("left", "right", "up", "down", "f1", "f9", "f11", "f12", "shift+r", "ctrl+z", "ctrl+s", "ctrl+o", "ctrl+a"),
    *("ctrl+y", "ctrl+shift+z", "ctrl+c", "ctrl+x", "ctrl+v", "ctrl+d", "ctrl+z", "k", "shift+k", "lalt"),
    *"rfpmwasdqeghvbtx0123456789",
]
WORDS = ["0", "1", "0,5", "-3", "1e999", "nan", "7", "400", "#ff00aa", "", "<b>x", "日本", "run"]
SIZES = [(960, 600), (1280, 720), (1000, 1000), (1700, 620), (961, 601)]
FIRST_ACT = 24  # levels
DRAWN = 3  # the world is drawn in one frame of this many, which is about once for each action
HEAVY = 4000  # boids; the monkey does not stay long in a world that it has made this slow


def _editor():
    return LevelEditorScene(catalogue.scene_for("arena", values={"boids": 60}).simulation, Exit.MENU)


def scene_makers(chance):
    """Everything that the menu offers, the editor, a round of Versus, and a few of the levels and presets.

    One level and one preset always have layers, water or wires.
    """
    levels = [lambda level=level: challenge_scene(level, Exit.MENU) for level in challenges.built_in()]
    presets = [lambda name=name: catalogue.scene_for(name) for name in scenarios.built_in()]
    mechanism = chance.choice(["meadow", "ants", "waterworks", "clockwork"])
    some = [
        *chance.sample(levels[:FIRST_ACT], 2),
        chance.choice(levels[FIRST_ACT:]),
        chance.choice(presets),
        lambda: catalogue.scene_for(mechanism),
        lambda: VersusScene([Seat(MOUSE), Seat(), Seat()], chance.randrange(100)),
    ]
    return [MenuScene, lambda: LibraryScene(levels=True), _editor, *(entry.make for entry in catalogue.ENTRIES), *some]


@contextlib.contextmanager
def fenced_into(folder):
    """The monkey wanders through the file picker, so every folder but this one is made to refuse it."""
    replacing = atomic.replacing

    def guarded(path, *arguments, **options):
        if not Path(os.path.realpath(path)).is_relative_to(os.path.realpath(folder)):
            raise InputError(f"Cannot write {path.name}: the folder is read-only.")
        return replacing(path, *arguments, **options)

    homes = dict.fromkeys(["HOME", "USERPROFILE", "FLOCKYARD_HOME"], str(folder))
    with mock.patch.object(atomic, "replacing", guarded), mock.patch.dict(os.environ, homes), contextlib.chdir(folder):
        yield


def build_at_the_end(simulation):
    """The build as it would be had the run never been rewound, found by playing all of its future."""
    twin = simulation.fork()
    twin.seek(twin.timeline.end)
    return Build.of(twin.state)


def checking_every_catch_up():
    """An edit while rewound must start from the same build as it would have without the rewind."""
    catch_up = Simulation.catch_up

    def checked(simulation):
        expected = build_at_the_end(simulation) if simulation.state.referee is None else None
        caught_up = catch_up(simulation)
        assert expected is None or not differ(expected, Build.of(simulation.state))
        return caught_up

    return mock.patch.object(Simulation, "catch_up", checked)


class Monkey:
    def __init__(self, game, seed):
        self.game = game
        self.chance = random.Random(seed)
        self.visits = collections.Counter()  # actions by the class of the scene that got them
        self.replays = 0

    def anywhere(self):
        width, height = self.game.app.shell.screen.size
        return self.chance.randrange(-20, width + 20), self.chance.randrange(-20, height + 20)

    def somewhere(self):
        """A random place in the window, which half of the time is on a control."""
        controls = [each for each in reachable_controls(self.game.ui) if each[1].control.label not in ("Menu", "Quit")]
        if not controls or self.chance.random() < 0.5:
            return self.anywhere()
        panel, element = self.chance.choice(controls)
        panel.reveal(element)
        rect = element.rect
        return rect.x + self.chance.random() * rect.width, rect.y + self.chance.random() * rect.height

    def act(self):
        game = self.game
        choice = self.chance.choice
        button = choice([1, 1, 1, 1, 2, 3])
        actions = [
            (30, lambda: game.click(self.somewhere(), button)),
            (12, lambda: game.drag(self.somewhere(), self.anywhere(), button, steps=2)),
            (22, lambda: game.press(choice(CHORDS))),
            (3, lambda: choice([game.hold, game.release])(choice(CHORDS))),
            (6, lambda: choice([game.down, game.up])(self.somewhere(), button)),
            (3, lambda: "Timeline" in game.labels() and game.slide("Timeline", self.chance.random())),
            (6, lambda: game.move(self.anywhere())),
            (6, lambda: game.wheel(self.somewhere(), choice([-30, -3, -1, 1, 3, 30]))),
            (4, lambda: (game.type(choice(WORDS)), game.press("enter"))),
            (3, lambda: game.ui.dialog and game.press("esc")),
            (1, lambda: game.resize(*choice(SIZES))),
            (1, lambda: game.send(pygame.Event(pygame.WINDOWFOCUSLOST))),
        ]
        weights, moves = zip(*actions, strict=True)
        self.visits[type(game.scene).__name__] += 1
        self.chance.choices(moves, weights)[0]()
        game.frames(choice([0, 1, 1, 2]))

    def check_finite(self):
        arrays = []
        serialise.encode(getattr(self.game.scene, "state", None), arrays)
        assert all(np.isfinite(array).all() for array in arrays)

    def check_build(self, before):
        """Only a step of the undo list may change the build. Seeking and playing must not."""
        now = self.build_and_steps()
        if before and now and before[1:] == now[1:]:
            assert not differ(before[0], now[0])

    def build_and_steps(self):
        scene = self.game.scene
        if isinstance(scene, SandboxScene) and not scene.workspace.edits.is_in_step:
            return scene.simulation.latest_build, scene, list(scene.workspace.edits.done)
        return None

    def check_replay(self):
        """Replaying the log from the first state must give the present state."""
        simulation = getattr(self.game.scene, "simulation", None)
        if simulation is not None and not self.game.ui.events.is_busy:
            timeline = simulation.timeline
            replay = Simulation(simulation.scenario, origin=serialise.copy(timeline.origin))
            replay.resume(timeline.log[: timeline.applied], replay.state, 0, simulation.tick)
            replay.seek(simulation.tick)
            assert replay.state_hash() == simulation.state_hash()
            if isinstance(self.game.scene, SandboxScene):
                assert not differ(simulation.latest_build, build_at_the_end(simulation))
            self.replays += 1

    def leave(self):
        """Check that the game is not stuck: Esc, and Quit on a pause card, must lead back to the menu."""
        for button in (1, 2, 3):
            self.game.up((0, 0), button)
        trail = []
        for _ in range(12):
            self.game.frames(seconds=LONGEST_GUARD)  # a card that has just come up ignores clicks
            trail.append((self.game.scene, self.game.ui.dialog and self.game.ui.dialog.title, self.game.toasts()))
            if isinstance(self.game.scene, MenuScene) and not self.game.ui.dialog:
                return
            way_out = [label for label in ("Quit", "Leave anyway") if label in self.game.labels()]
            if way_out and self.game.ui.blocked and not isinstance(self.game.scene, MenuScene):
                self.game.click(way_out[0])
            else:
                self.game.press("esc")
        raise AssertionError(f"stuck in {self.game.scene} with {self.game.labels()}, by way of {trail}")

    def visit(self, make, actions):
        self.game.scene.go(make())
        self.game.frames()
        for _ in range(actions):
            before = self.build_and_steps()
            self.act()
            self.check_build(before)
            self.check_finite()
            state = getattr(self.game.scene, "state", None)
            if state and max(len(state.boids), len(state.particles) / 20) > HEAVY and self.chance.random() < 0.1:
                break
        self.check_replay()
        self.leave()


def rampage(events, seed, folder, per_visit, report=lambda monkey: None):
    """Make at least this many actions, going round all the scenes; return how many each kind of scene got."""
    with fenced_into(folder), checking_every_catch_up(), Driver() as game, mock.patch.object(game.app.scenes, "quit"):
        monkey = Monkey(game, seed)
        game.ui.prompt_bar.enabled = True
        draw = game.app.shell.draw_world
        frames = itertools.count()
        game.app.shell.draw_world = lambda *arguments: next(frames) % DRAWN or draw(*arguments)
        while monkey.visits.total() < events:
            for make in scene_makers(monkey.chance):
                monkey.visit(make, per_visit)
            report(monkey)
    assert monkey.replays
    return monkey.visits


def _print_progress(monkey):
    print(
        f"{monkey.visits.total():,} actions and {monkey.replays} replays with no fault:", {**monkey.visits}, flush=True
    )


if __name__ == "__main__":
    os.environ.update(SDL_VIDEODRIVER="dummy", SDL_AUDIODRIVER="dummy")
    accelerator.prepare()
    with tempfile.TemporaryDirectory() as scratch:
        rampage(
            int(sys.argv[1]),
            int(sys.argv[2]) if sys.argv[2:] else 0,
            Path(scratch),
            per_visit=200,
            report=_print_progress,
        )
