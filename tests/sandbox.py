"""A player in the sandbox scene, who can also point at places in the world."""

import contextlib

import pygame
import pytest

from game.scenes.sandbox.opening import open_scene
from game.scenes.scene import Scene
from game.ui.input.card_guard import GUARD_TIME
from tests.driver import Driver, key_event


class Player(Driver):
    @property
    def state(self):
        return self.scene.state

    @property
    def simulation(self):
        return self.scene.simulation

    @property
    def view(self):
        return self.scene.workspace.view

    @property
    def commands(self):
        return [entry.command for entry in self.simulation.timeline.log]

    @property
    def gestures(self):
        return len({entry.gesture for entry in self.simulation.timeline.log})

    def at(self, *point):
        """The window position of a place in world units. In 3D, two coordinates are a place on the ground."""
        if len(point) < len(self.state.size):
            point = (*point, self.state.space.ground_height(*point))
        return pygame.Vector2(self.ui.view.topleft) + self.view.to_screen(point)

    def at_boid(self, row):
        return self.at(*self.state.boids.position[row].tolist())

    def given(self, *commands):
        """Set the world up directly."""
        for command in commands:
            self.simulation.do(command)
        self.send()

    def pick(self, label):
        """Click one of the chosen tool's options, though the panel may have a button of the same name."""
        options = (each for panel in self.ui.panels for each in panel.elements if self.ui.view.contains(each.rect))
        self.click(next(each for each in options if each.control.label == label).rect.center)

    def take(self, tool):
        """Click a tool's button, whatever its number."""
        self.click(next(label for label in self.labels() if label.split()[1:2] == [tool] and label[0].isdigit()))

    def charts(self):
        """What the chart offers to show."""
        self.click("Chart")
        labels = self.labels()
        self.press("esc")
        return labels

    def chart(self, label):
        self.click("Chart")
        self.click(label)

    def figure(self, label):
        """What a counter or a line of figures reads."""
        controls = (each.control for panel in self.ui.panels for each in panel.elements)
        return next(each.value() for each in controls if each.label == label and hasattr(each, "value"))

    def run(self, ticks):
        """Let time pass without drawing every tick."""
        for _ in range(ticks):
            self.scene.tick()
        self.send()

    @contextlib.contextmanager
    def shifted(self):
        self.send(key_event("lshift"))
        yield
        self.release("lshift")


@pytest.fixture
def play():
    """`play(what, size=..., **settings)` opens a world with seed 1, paused. `what` may also be a scene."""
    with contextlib.ExitStack() as players:

        def start(what="empty", size=(1280, 720), **values):
            players.close()
            scene = what if isinstance(what, Scene) else open_scene(what, 1, values)
            scene.playback.paused = True
            return players.enter_context(Player(scene, size))

        yield start


def to_the_end(game):
    """Play until a card opens, wait until it takes clicks, and return its title."""
    while not game.ui.dialog:
        game.scene.tick()
    game.send(seconds=GUARD_TIME)
    return game.ui.dialog.title
