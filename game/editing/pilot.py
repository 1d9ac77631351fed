"""Turns the keyboard, the mouse and a gamepad into orders for the boid that is being flown."""

import math

import numpy as np

from game.arcade.steering import is_new, steering
from game.editing.tools import Workspace
from game.render.view import Pixel
from game.sim.editing.commands import Steer, TakeControl
from game.ui.input.pointer import Pointer
from game.ui.interface import Interface

FLIGHT_HINT = "Arrows or mouse steer; Shift or click boosts"
PAD_HINT = "The left stick steers; A or the right trigger boosts"
FLIGHT_HELP = (("Arrows, WASD", "Steer; so do the mouse and a stick"), ("Shift", "Boost; so do a click and a pad's A"))
WAKING = 12  # pixels that the mouse must travel to take over from the keys, so that a slight bump does not
TURN, CLIMB = 0.36, 0.7  # radians by which a plane is aimed off its heading, and off level, at full stick
STICK_REACH = 0.36  # how far the cursor is from the middle at full stick, as a share of the view's height
STICK_SLACK = 0.08  # the dead zone, as a share of that reach


class PilotControls:
    """The device that was used last steers. In 2D it gives a direction. In 3D it works like a plane's control stick."""

    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._travel = 0.0  # of the mouse, since a key was last down
        self._pressed = False

    @property
    def by_mouse(self) -> bool:
        return self._travel > WAKING

    def take(self, id: int | None) -> None:
        """Fly the boid with this id, with the camera keeping to it, or with None stop."""
        self._workspace.do(TakeControl(id))
        self._workspace.selection.select()
        self._workspace.view.following = id
        self.let_go()

    def let_go(self) -> None:
        """Wait for the player's next move."""
        self._travel = 0.0
        self._pressed = False

    def point(self, pointer: Pointer) -> bool:
        """Use a mouse gesture for steering and return True, or return False if it is meant for the camera.

        The camera must not leave the pilot. So the wheel zooms round the pilot, and a pan is ignored.
        """
        if pointer.kind == "pan":
            return True
        if pointer.kind == "wheel" and (pilot := self._workspace.state.pilot):
            self._workspace.view.following = pilot.id
            return False
        self._pressed = pointer.kind == "press" or (self._pressed and pointer.kind != "release")
        self._travel += math.hypot(*pointer.delta)
        return True

    def steer(self, ui: Interface) -> None:
        """Give the order for the coming tick. After a rewind the old flight plays on, until the player takes over."""
        workspace = self._workspace
        row = workspace.state.pilot_row
        if row is None:
            return
        keys: Pixel = (
            ui.steering.held("right") - ui.steering.held("left"),
            ui.steering.held("down") - ui.steering.held("up"),
        )
        keys = keys if any(keys) else ui.steering.stick
        boosting = ui.steering.held("boost") or self._pressed
        if any(keys):
            self._travel = 0.0
        elif not boosting and workspace.state.tick < workspace.simulation.timeline.end:
            return
        cursor = ui.cursor if self.by_mouse else None
        order = (self._in_2d if workspace.flat else self._in_3d)(row, keys, cursor, boosting)
        if is_new(order, workspace.state):
            workspace.do(order, same_gesture=True)

    def _in_2d(self, row: int, keys: Pixel, cursor: Pixel | None, boosting: bool) -> Steer:
        """Steer toward the cursor as it appears on screen, even if the way across a seam would be shorter."""
        here = self._workspace.view.to_screen(self._workspace.locator.position_of(row))
        return steering(np.subtract(cursor, here) if cursor and here else keys, boosting)

    def _in_3d(self, row: int, keys: Pixel, cursor: Pixel | None, boosting: bool) -> Steer:
        """The camera is behind the plane, so the cursor's offset from the middle of the view acts as the stick."""
        right, down = keys
        if cursor:
            size = self._workspace.view.size
            lean = np.subtract(cursor, np.divide(size, 2)) / (STICK_REACH * size[1])
            right, down = np.sign(lean) * np.clip(np.abs(lean) - STICK_SLACK, 0, 1)
        x, y, _ = self._workspace.state.boids.direction[row].tolist()
        heading = math.atan2(y, x) + TURN * right
        return steering((math.cos(heading), math.sin(heading), -math.tan(CLIMB * down)), boosting)
