"""The live flock behind the menu and the Score attack screen."""

import dataclasses
import functools
import random

import numpy as np
import pygame

from game.render.palette import FIELD
from game.render.view import Display
from game.render.views import view_for
from game.sim.editing.commands import Move, Place, Remove
from game.sim.entities import Lure
from game.sim.simulation import Simulation
from game.storage.preferences import Options
from game.storage.toml import scenarios

WORLD = {"width": 1.92, "height": 1.08, "boids": 660}  # it wraps, so it repeats to fill a window of any shape
LURE_LASTS = 45  # ticks; a pointer that rests any longer would gather everyone into a clump
LONGEST_RUN = 5 * 60 * 60  # ticks; then the world restarts, so that its timeline does not fill the memory


class Backdrop:
    """The arena's three species in an open field that fills the window. A moving pointer attracts them."""

    def __init__(self) -> None:
        self._lure: int | None = None  # the lure's id, while the pointer is over the flock
        self._cursor: tuple[int, int] | None = None
        self._rested = 0  # ticks since the pointer last moved
        self._start()

    def tick(self, cursor: tuple[int, int] | None) -> None:
        """Keep a lure at the cursor and advance. A run that has lost a species, or is too long, restarts."""
        simulation = self.view.simulation
        self._rested = self._rested + 1 if cursor == self._cursor else 0
        if cursor is not None and self._rested < LURE_LASTS:
            place = self.view.to_world(cursor)
            if self._lure is None:
                self._lure = simulation.state.next_entity
                simulation.do(Place(Lure(place)))
            elif cursor != self._cursor:
                simulation.do(Move(self._lure, place))
        elif self._lure is not None:
            simulation.do(Remove(self._lure))
            self._lure = None
        self._cursor = cursor
        simulation.step()
        if simulation.tick > LONGEST_RUN or not all(simulation.state.counts().values()):
            self._start()

    def draw(self, surface: pygame.Surface, blend: float, options: Options, shaded: int) -> None:
        """Paint the flock, dimmed over the first `shaded` pixels from the left so that text stands out."""
        self.view.calm = options.calm
        self.view.colour_blind = options.colour_blind
        self.view.draw(surface, self.view.simulation.state, blend)
        surface.blit(_shade(shaded, surface.height))

    def _start(self) -> None:
        scenario = dataclasses.replace(scenarios.load("arena"), entities=()).tuned(WORLD)
        self.view = view_for(Simulation(scenario, random.randrange(1_000_000)))
        self.view.display = Display(seam=False)
        self._lure = None


@functools.lru_cache(maxsize=1)
def _shade(width: int, height: int) -> pygame.Surface:
    """The field's colour, nearly opaque on the left and thinning to nothing."""
    shade = pygame.Surface((width, height), pygame.SRCALPHA)
    shade.fill(FIELD)
    thinning = np.clip(np.linspace(-1.3, 1, width), 0, 1)
    pygame.surfarray.pixels_alpha(shade)[:] = (105 * (1 + np.cos(np.pi * thinning)))[:, np.newaxis]
    return shade
