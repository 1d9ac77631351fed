"""The lines over a building puzzle: dots where its streams will go, and the tracks of its bugs."""

import itertools
import math
import time
from collections.abc import Iterator, Sequence

import pygame

from game.arcade.challenge import referee_in
from game.arcade.forecast import Paths, forecasting
from game.arcade.goals import Fill
from game.editing.tools import Workspace
from game.render.palette import ACCENT, TEXT
from game.render.strokes import Strokes
from game.render.view import Pixel
from game.sim.base.units import Point
from game.sim.entities import Entity

WORK_SLICE = 0.007  # seconds a frame
DOT_GAP = 13  # points


class PathPreview:
    """A forecast is made a little in each frame, and the last whole one is shown meanwhile."""

    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self.paths: Paths = []
        self._made_for: tuple[Entity, ...] | None = None
        self._work: Iterator[Paths] | None = None
        self._draft: Paths = []

    def update(self, ghosts: Sequence[Entity]) -> None:
        """`ghosts` are about to be placed, and count already."""
        state = self._workspace.state
        entities = (*state.entities.values(), *ghosts)
        if self._work is None and entities != self._made_for:
            self._made_for, self._work = entities, forecasting(state, entities)
        deadline = time.perf_counter() + WORK_SLICE
        for self._draft in self._work or ():  # noqa: B020
            if time.perf_counter() > deadline:
                return
        self.paths, self._work = self._draft, None

    def draw(self, surface: pygame.Surface) -> None:
        """A path that reaches the cup is gold."""
        view, goal, ink = self._workspace.view, referee_in(self._workspace.state).goal, Strokes()
        assert isinstance(goal, Fill)
        for path in self.paths:
            outside = list(itertools.takewhile(lambda place: math.dist(place, goal.places[0]) > goal.radius, path))
            colour, last = ACCENT if len(outside) < len(path) else TEXT, (math.inf, math.inf)
            for spot in _on_screen(self._workspace, outside):
                if math.dist(spot, last) >= DOT_GAP * view.scale:
                    ink.disc(last := spot, 2 * view.scale, colour, 0.85)
        ink.paint(surface)


def draw_tracks(surface: pygame.Surface, workspace: Workspace) -> None:
    """Where each bug has walked, and a faint line to the one that it follows."""
    state, scale, ink = workspace.state, workspace.view.scale, Strokes()
    tracks = referee_in(state).progress.tracks
    if not tracks:
        return
    bugs = _on_screen(workspace, [workspace.position_of(row) for row in range(len(state.boids))])
    ink.path([*bugs, *bugs[:1]], scale, TEXT, 0.25)
    for track, species in zip(tracks, state.boids.species.tolist(), strict=False):
        ink.path(_on_screen(workspace, track), 2 * scale, workspace.colour_of(species), 0.7)
    ink.paint(surface)


def _on_screen(workspace: Workspace, places: Sequence[Point]) -> list[Pixel]:
    return [spot for place in places if (spot := workspace.view.to_screen(place))]
