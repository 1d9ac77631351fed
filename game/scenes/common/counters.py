"""The live figures in the top bar."""

from collections.abc import Callable, Iterator

import numpy as np
import pygame

from game.editing.tools import Workspace
from game.render.appearance import draw_icon
from game.render.palette import ACCENT, DIM, TEXT, WARNING, Colour
from game.sim.analysis.measures import flock_count
from game.sim.base.particle_pool import MAX_PARTICLES
from game.sim.model.world_settings import MAX_BOIDS
from game.sim.water.drops import MAX_DROPS, is_at_limit
from game.ui import Control, Counter, Element, Row
from game.ui.widgets.control import now
from game.ui.widgets.icons import icon
from game.ui.widgets.manager import font_of
from game.ui.widgets.pen import Ruler

Glyph = Callable[[pygame.Surface, pygame.Rect], None]

MOST_IN_A_LINE = 4  # species; with more, the counters are shown in two lines
RECOUNT = 30  # ticks between counts of the flocks
MOST_DIGITS = 5  # a counter widens up to this many digits as a world grows; a longer figure is written smaller
BIRTHS_NOTICE = f"At the limit of {MAX_BOIDS:,} boids: births have stopped"
POOL_NOTICE = f"At the limit of {MAX_PARTICLES:,} particles: emitters share"
WATER_NOTICE = f"At the limit of {MAX_DROPS:,} drops: taps have stopped"


class _SmallCounter(Counter):
    """A counter of half the height, with an icon and no name."""

    def width(self, ruler: Ruler, squeeze: int) -> float:
        return 16 + ruler.measure("0" * self.digits, *font_of("@small_count"))

    def show(self, element: Element) -> None:
        self.show_glyph(element, 13)
        element.label(str(now(self.value)), (16, element.area.centery), "@small_count", now(self.colour))


class _Stack(Row):
    """One or two small counters, one above the other."""

    def width(self, ruler: Ruler, squeeze: int) -> float:
        return max(each.width(ruler, squeeze) for each in self.controls) + (2 if squeeze else 10)

    def parts(self, area: pygame.FRect) -> Iterator[tuple[Control, pygame.FRect]]:
        for line, control in enumerate(self.controls):
            yield control, pygame.FRect(area.x, area.centery + 17 * (line - 1), area.width, 17)


def digits_of(workspace: Workspace) -> int:
    """The digits that a species' count may need. It never falls during a run, so the layout stays steady."""
    state = workspace.state
    return min(max(len(str(state.next_boid)), 3), max(len(str(state.settings.boids)), MOST_DIGITS))


def species_counters(workspace: Workspace) -> list[Control]:
    """A counter for each species, with its shape. In a full world, the largest species' counter says "At limit"."""
    species = workspace.state.species
    shapes = workspace.view.outfit.shapes(workspace.state)
    kind = Counter if len(species) <= MOST_IN_A_LINE else _SmallCounter

    def counter(k: int) -> Counter:
        def own_colour() -> Colour:
            """This may be called once more after the species has been removed."""
            return workspace.colour_of(k) if k < len(workspace.state.species) else DIM

        def glyph(surface: pygame.Surface, area: pygame.Rect) -> None:
            if workspace.flat:
                draw_icon(surface, area, shapes[k], own_colour())
            else:
                _icon("plane", own_colour())(surface, area)

        def at_limit() -> bool:
            return workspace.state.is_full and np.bincount(workspace.state.boids.species, minlength=1).argmax() == k

        def count() -> int | str:
            return "At limit" if at_limit() else int(np.count_nonzero(workspace.state.boids.species == k))

        name = species[k].name.capitalize()
        made = kind(name, count, lambda: WARNING if at_limit() else own_colour(), glyph, digits_of(workspace))
        made.tip = f"{name}. Births stop at {MAX_BOIDS:,} boids in all" if species[k].lives else name
        return made

    counters = [counter(k) for k in range(len(species))]
    return list(counters) if kind is Counter else [_Stack(*counters[k : k + 2]) for k in range(0, len(species), 2)]


def particle_counters(workspace: Workspace) -> list[Control]:
    """Counters of the live particles and the emitters. They are small if there are boids too, to leave room."""
    kind = _SmallCounter if workspace.state.next_boid else Counter

    def is_full() -> bool:
        return workspace.state.pool_is_full or is_at_limit(workspace.state)

    def live() -> str:
        return "At limit" if is_full() else f"{len(workspace.state.particles):,}"

    particles = kind("Particles", live, lambda: WARNING if is_full() else ACCENT, _icon("sparks"), 7)
    particles.tip = f"Live particles. The pool holds at most {MAX_PARTICLES:,}, of which {MAX_DROPS:,} can be water"
    emitters = kind("Emitters", lambda: len(workspace.state.emitters), TEXT, _icon("record"), 3)
    return [particles, emitters] if kind is Counter else [_Stack(particles, emitters)]


def flock_counter(workspace: Workspace) -> Control:
    """The number of flocks. Counting takes a pass over all neighbours, so it is done twice a second."""
    counted_at = None
    flocks = 0

    def count() -> int:
        nonlocal counted_at, flocks
        state = workspace.state
        # Count halfway between keyframes, so that one frame never pays for both.
        moment = (state.tick + RECOUNT // 2) // RECOUNT, len(state.boids)
        if moment != counted_at:
            counted_at = moment
            flocks = flock_count(state)
        return flocks

    return Counter("Flocks", count, TEXT, _icon("flock"), 3)


def _icon(name: str, colour: Colour = DIM) -> Glyph:
    def glyph(surface: pygame.Surface, area: pygame.Rect) -> None:
        picture = icon(name, round(0.85 * area.height), colour)
        surface.blit(picture, picture.get_rect(center=area.center))

    return glyph
