"""Marks each pilot of Versus, so that its player sees at a glance where it is, whom it hunts and who hunts it.

Every mark has a shape or a name as well as a colour.
"""

import math

import numpy as np
import pygame

from game.arcade.versus import flocks
from game.arcade.versus.referee import SCORING_REACH, round_in
from game.editing.tools import Workspace
from game.render import text
from game.render.appearance import icon
from game.render.boxes import rounded_box
from game.render.palette import ACCENT, FIELD, TEXT
from game.render.strokes import Spot, Strokes, toward
from game.sim.model.state import Pilot
from game.ui.widgets.icons import icon as interface_icon

ALARM = 0.3  # world units within which a hunter is pointed out
FUEL_RING = 13  # its radius, in points


class PilotMarks:
    """Draws the marks of one frame. `names` are the players', and the seats in `people` are not bots'."""

    def __init__(self, surface: pygame.Surface, workspace: Workspace, names: list[str], people: set[int]) -> None:
        self._surface = surface
        self._workspace = workspace
        self._state = workspace.state
        self._scale = workspace.view.scale
        self._names = names
        self._people = people
        self._ink = Strokes()

    def draw(self, blend: float) -> None:
        view = self._workspace.view
        boids = self._state.boids
        for pilot, row in self._state.flights():
            x, y = (boids.position[row] - (1 - blend) * boids.step[row]).tolist()
            at = view.to_screen((x, y))
            rim = view.to_screen((x + SCORING_REACH, y))
            if at and rim:
                reach = math.dist(at, rim)
                self._rings(pilot, row, at, reach)
                if pilot.seat in self._people:
                    self._point_out(flocks.prey_of(pilot.seat), row, at, reach, is_hunter=False)
                    self._point_out(flocks.hunter_of(pilot.seat), row, at, reach, is_hunter=True)
                self._ink.paint(self._surface)
                self._ink = Strokes()
                self._name_tag(pilot.seat, (at[0], at[1] - (FUEL_RING + 15) * self._scale))

    def _rings(self, pilot: Pilot, row: int, at: Spot, reach: float) -> None:
        """The small ring shows the fuel. Catches score inside the large one, which fills up as a fling gets ready."""
        ink = self._ink
        scale = self._scale
        colour = self._workspace.colour_of(pilot.seat)
        ready = round_in(self._state).reloaded(self._state, pilot.seat)
        ink.ring(at, reach, scale, colour, 0.4)
        ink.ring(at, reach, 2.5 * scale, colour, 1 if ready == 1 else 0.4, math.pi * (ready - 0.5), math.pi * ready)
        ring = FUEL_RING * scale
        bright = ACCENT if pilot.boosting and pilot.fuel > 0 else TEXT
        ink.ring(at, ring, 8 * scale, FIELD, 0.8)  # so that it stands out in a dense flock
        ink.ring(at, ring, scale, TEXT, 0.6)
        ink.ring(at, ring, 3 * scale, bright, 1, math.pi * (pilot.fuel - 0.5), math.pi * pilot.fuel)
        x, y = self._state.boids.direction[row].tolist()
        heading = math.atan2(y, x)
        ink.arrow(toward(at, heading, ring), toward(at, heading, ring + 15 * scale), 2.5 * scale, TEXT)

    def _point_out(self, seat: int, row: int, at: Spot, reach: float, is_hunter: bool) -> None:
        """On the large ring: an arrow toward the nearest prey, or a thick arc on the side of a close hunter."""
        state = self._state
        scale = self._scale
        rows = flocks.flock_of(state, seat)
        if not len(rows):
            return
        offsets = state.boids.position[rows] - state.boids.position[row]
        gaps = np.hypot(*offsets.T)
        if is_hunter and gaps.min() > ALARM:
            return
        x, y = offsets[gaps.argsort()[:10]].mean(axis=0).tolist()  # the mean of a few does not jump about
        angle = math.atan2(y, x)
        colour = self._workspace.colour_of(seat)
        if is_hunter:
            self._ink.ring(at, reach + 5 * scale, 6 * scale, colour, 0.9, angle, 0.45)
            text.draw(
                self._surface, "!", toward(at, angle, reach + 20 * scale), round(20 * scale), TEXT, True, "center"
            )
        else:
            self._ink.arrow(toward(at, angle, reach), toward(at, angle, reach + 20 * scale), 3.5 * scale, colour)

    def _name_tag(self, seat: int, centre: Spot) -> None:
        """The species' shape and the player's name, with a star for the leader. A bot's tag is quieter."""
        scale = self._scale
        colour = self._workspace.colour_of(seat)
        plate, writing = (TEXT, FIELD) if seat in self._people else (FIELD, colour)
        size = round(12 * scale)
        side = round(17 * scale)
        name = self._names[seat]
        tag = pygame.Rect(0, 0, text.width(name, size, True) + 3 * side // 2, side).move_to(center=centre)
        tag.clamp_ip(self._surface.get_rect())
        rounded_box(self._surface, tag.inflate(4, 4), FIELD, side)
        rounded_box(self._surface, tag, plate, side // 2)
        shape = icon(self._state.species[seat].shape, writing, size)
        self._surface.blit(shape, shape.get_rect(center=(tag.left + 0.6 * side, tag.centery)))
        text.draw(self._surface, name, (tag.left + 1.1 * side, tag.centery), size, writing, True, "midleft")
        if round_in(self._state).leader == seat:
            star = interface_icon("star", side, ACCENT)
            self._surface.blit(star, star.get_rect(midbottom=tag.midtop))
