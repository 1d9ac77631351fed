"""The lines over a building puzzle: dots where its streams will go, and the tracks of its bugs."""

import itertools
import math
import time
from collections.abc import Iterator, Sequence

import pygame

from game.arcade.challenge import referee_in
from game.arcade.forecast import Paths, forecasting, shapes_paths
from game.arcade.goals import Fill
from game.editing.tools import Workspace
from game.render.palette import ACCENT, TEXT
from game.render.strokes import Strokes
from game.render.view import Pixel
from game.sim.base.units import Point
from game.sim.entities import Entity

FORECAST_SECONDS = 0.007  # the time that each frame may spend on the forecast
MOST_KEPT = 32  # finished forecasts
DOT_GAP = 13  # points


class PathPreview:
    """Dotted lines that show where the particles will go.

    The forecast is spread over several frames. Until it is complete, the previous one is shown.
    Finished forecasts are kept, so the dots keep up with a door that a clock opens and shuts.
    """

    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self.paths: Paths = []
        self._finished: dict[tuple[Entity, ...], Paths] = {}  # by the entities that each was made for, oldest first
        self._working_on: tuple[Entity, ...] = ()
        self._work: Iterator[Paths] | None = None
        self._unfinished: Paths = []

    def update(self, ghosts: Sequence[Entity]) -> None:
        """Work on the forecast. `ghosts` are entities that are about to be placed, and it includes them.

        It leaves out what is switched off now, so the paths change when a door opens.
        """
        state = self._workspace.state
        entities = tuple(filter(shapes_paths, (*state.working(Entity).values(), *ghosts)))
        if self._work is None and entities not in self._finished:
            self._working_on = entities
            self._work = forecasting(state, entities)
        if self._work:
            self._carry_on(self._work)
        self.paths = self._finished.get(entities, self.paths)

    def _carry_on(self, work: Iterator[Paths]) -> None:
        deadline = time.perf_counter() + FORECAST_SECONDS
        for paths in work:
            self._unfinished = paths
            if time.perf_counter() > deadline:
                return
        self.paths = self._finished[self._working_on] = self._unfinished
        self._finished = dict(list(self._finished.items())[-MOST_KEPT:])
        self._work = None

    def draw(self, surface: pygame.Surface) -> None:
        """Draw each path up to the cup, if there is one. A path that reaches the cup is gold."""
        view = self._workspace.view
        goal = referee_in(self._workspace.state).goal
        ink = Strokes()

        def is_outside(place: Point) -> bool:
            return not isinstance(goal, Fill) or math.dist(place, goal.places[0]) > goal.radius

        for path in self.paths:
            outside = list(itertools.takewhile(is_outside, path))
            colour = ACCENT if len(outside) < len(path) else TEXT
            last_dot = math.inf, math.inf
            for spot in _on_screen(self._workspace, outside):
                if math.dist(spot, last_dot) >= DOT_GAP * view.scale:
                    ink.disc(spot, 2 * view.scale, colour, 0.85)
                    last_dot = spot
        ink.paint(surface)


def draw_tracks(surface: pygame.Surface, workspace: Workspace) -> None:
    """Draw where each bug has walked, and a faint line to the bug that it follows."""
    state = workspace.state
    tracks = referee_in(state).progress.tracks
    if not tracks:
        return
    scale = workspace.view.scale
    ink = Strokes()
    bugs = _on_screen(workspace, [workspace.locator.position_of(row) for row in range(len(state.boids))])
    ink.path([*bugs, *bugs[:1]], scale, TEXT, 0.25)
    for track, species in zip(tracks, state.boids.species.tolist(), strict=False):
        ink.path(_on_screen(workspace, track), 2 * scale, workspace.colour_of(species), 0.7)
    ink.paint(surface)


def _on_screen(workspace: Workspace, places: Sequence[Point]) -> list[Pixel]:
    return [spot for place in places if (spot := workspace.view.to_screen(place))]
