"""What is drawn over the boids: catch flashes, the inspector, the pilot's marks, and markers."""

import math
from collections.abc import Iterator, Sequence

import numpy as np
import pygame
from numpy.typing import NDArray

from game.render import text
from game.render.appearance import PREY, THREAT, rule_colour
from game.render.flat.camera import Camera
from game.render.palette import ACCENT, DIM, TEXT, Colour
from game.render.strokes import Strokes, toward
from game.render.view import Marker, Pixel
from game.sim.analysis.inspection import Inspection
from game.sim.base.kernels import Floats2
from game.sim.base.units import Indices, Point
from game.sim.model.state import State

CATCH_RING_TICKS = 26
MOST_CATCH_RINGS = 80
MOST_LINKS = 60  # lines from the inspected boid to each kind of neighbour
MOST_MARKED_BOIDS = 10  # of the pilot's prey, and of its threats; the nearest are kept
RARE = 0.005  # a species with at most this share of all the boids is rare
FEELER_ANGLES = -math.pi / 4, 0, math.pi / 4  # as in `sim/layers/sniffing.py`
PILOT_SIGHT = 0.28  # world units within which the pilot's prey and threats are marked


class Overlays:
    """Adds marks to `ink`. `positions` are the boids' (2, n) places, and `body` is their radius in pixels at size 1."""

    def __init__(
        self, ink: Strokes, camera: Camera, state: State, positions: Floats2, body: float, scale: float
    ) -> None:
        self.ink = ink
        self.camera = camera
        self.state = state
        self.positions = positions
        self.body = body
        self.scale = scale

    def _radius(self, row: int) -> float:
        """The radius of one boid in pixels."""
        size: float = self.state.species[self.state.boids.species[row]].size
        return self.body * size

    def _spots(self, row: int, margin: float) -> list[Pixel]:
        return self.camera.pixels_of(tuple(self.positions[:, row].tolist()), margin)

    def _offsets(self, row: int, others: Indices) -> NDArray[np.float64]:
        """The (m, 2) offsets in pixels from one boid to others, the short way across any seam."""
        offsets: NDArray[np.float64] = self.camera.space.offset(self.positions[:, row], self.positions[:, others].T)
        return offsets * self.camera.scale

    def flashes(self, colours: Sequence[Colour], which: Indices, now: float, calm: bool) -> None:
        """A ring that spreads from each boid that was just caught. In calm mode it keeps its size and only fades."""
        caught_at = self.state.boids.caught_at
        rows = np.flatnonzero(caught_at > math.floor(now - CATCH_RING_TICKS))  # a float would be slower to compare
        if not len(rows):
            return
        largest = self.body * max(each.size for each in self.state.species)
        shown, spots = self.camera.repeats_in_view(self.positions.take(rows, axis=1), 4 * largest)
        rows = rows[shown]
        # Choosing by id means that the same boids keep their rings from frame to frame.
        kept = self.state.boids.id[rows] % (1 << (len(rows) // MOST_CATCH_RINGS).bit_length()) == 0
        rows = rows[kept]
        ages = np.maximum(now - caught_at[rows], 0) / CATCH_RING_TICKS
        sizes = np.array([each.size for each in self.state.species])
        bodies = self.body * sizes[self.state.boids.species[rows]]
        radii = bodies * (1.8 if calm else 0.9 + 2.3 * (1 - (1 - ages) ** 2))
        widths = np.clip(bodies / 4.5, 0.8, 4)
        opacities = (0.35 if calm else 0.9) * (1 - ages) ** 1.5
        columns = spots.T[kept], radii, widths, which[rows], opacities
        for spot, radius, width, colour, opacity in zip(*(each.tolist() for each in columns), strict=True):
            self.ink.ring(spot, radius, width, colours[colour], opacity)

    def rare_species(self, colours: Sequence[Colour], which: Indices) -> None:
        """A ring round each boid of a species that is too rare to be found in a crowd of specks."""
        species = self.state.boids.species
        for kind, count in enumerate(self.state.counts().values()):
            if 0 < count <= min(MOST_MARKED_BOIDS, RARE * len(species)):
                for row in np.flatnonzero(species == kind).tolist():
                    body = self._radius(row)
                    for spot in self._spots(row, 3 * body):
                        self.ink.ring(spot, 1.5 * body + 3 * self.scale, 1.5 * self.scale, colours[which[row]])

    def selection(self, row: int) -> None:
        body = self._radius(row)
        for spot in self._spots(row, 2 * body + 9):
            self.ink.ring(spot, 1.3 * body + 3 * self.scale, 1.5 * self.scale, TEXT)

    def senses(self, inspection: Inspection) -> None:
        """The inspected boid's sensing range and field of view, and a line to each neighbour that it senses.

        If it seeks or avoids a layer, three dots mark the tips of its feelers.
        """
        ink = self.ink
        row = inspection.row
        boids = self.state.boids
        species = self.state.species[boids.species[row]]
        reach = species.sensing_range * self.camera.scale
        opening = math.radians(species.field_of_view) / 2
        heading = _angle(boids.direction[row].tolist())
        unseen = np.setdiff1d(inspection.flockmates, inspection.in_view)
        kinds = (
            (unseen, DIM, 0.3),
            (inspection.in_view, TEXT, 0.4),
            (inspection.prey, PREY, 0.7),
            (inspection.threats, THREAT, 0.8),
        )
        for spot in self._spots(row, reach):
            ink.ring(spot, reach / 2 - 0.5, reach + 1, TEXT, 0.07, heading, opening)
            ink.ring(spot, reach, self.scale, TEXT, 0.25)
            ink.ring(spot, reach, 1.4 * self.scale, TEXT, 0.55, heading, opening)
            if opening < math.pi:
                ink.path(
                    [toward(spot, heading - opening, reach), spot, toward(spot, heading + opening, reach)], 1, TEXT, 0.3
                )
            for angle in FEELER_ANGLES if species.seeks and species.sniff else ():
                ink.disc(toward(spot, heading + angle, reach), 2.5 * self.scale, rule_colour("sniff"))
            for others, colour, opacity in kinds:
                for end in (self._offsets(row, others[:MOST_LINKS]) + spot).tolist():
                    ink.path([spot, end], self.scale, colour, opacity)

    def steering(self, inspection: Inspection) -> None:
        """An arrow for each rule. Outside them, two pointers show where the boid heads and where it wants to head."""
        ink = self.ink
        row = inspection.row
        boids = self.state.boids
        scale = self.scale
        start = 1.3 * self._radius(row) + 3 * scale
        reach = self.state.species[boids.species[row]].sensing_range * self.camera.scale
        full = min(max(reach, 52 * scale), 150 * scale)  # the length of an arrow of full effort
        actual, intended = _angle(boids.direction[row].tolist()), _angle(boids.intended_direction[row].tolist())
        for spot in self._spots(row, start + 2 * full):
            for name, vector in inspection.steering.items():
                angle = _angle(vector)
                length = full * math.sqrt(min(math.hypot(*vector), 2))
                ink.arrow(toward(spot, angle, start), toward(spot, angle, start + length), 2 * scale, rule_colour(name))
            turn = math.remainder(intended - actual, math.tau)
            rim = start + 1.25 * full
            ink.ring(spot, rim, 2 * scale, ACCENT, 0.6, actual + turn / 2, abs(turn) / 2)
            for angle, colour in ((actual, TEXT), (intended, ACCENT)):
                ink.path([toward(spot, angle, start), toward(spot, angle, rim)], scale, colour, 0.35)
                ink.arrow(
                    toward(spot, angle, rim - 4 * scale), toward(spot, angle, rim + 12 * scale), 2.4 * scale, colour
                )

    def pilot(self, row: int, fuel: float, boosting: bool) -> None:
        """A ring that shows the fuel left, gold rings round near prey, and red triangles round near threats."""
        ink = self.ink
        state = self.state
        scale = self.scale
        own = state.species[state.boids.species[row]]
        ring = 1.5 * self._radius(row) + 5 * scale
        prey = self._nearest(row, [each.name in own.hunts for each in state.species])
        threats = self._nearest(row, [own.name in each.hunts for each in state.species])
        sight = PILOT_SIGHT * self.camera.scale
        for spot in self._spots(row, sight):
            for at, mark, strength in self._marks(row, prey, spot):
                ink.ring(at, mark, 1.4 * scale, PREY, strength)
            for at, mark, strength in self._marks(row, threats, spot):
                corners = [toward(at, math.tau * k / 3 - math.pi / 2, 1.6 * mark) for k in range(4)]
                ink.path(corners, 1.6 * scale, THREAT, strength)
            ink.glow(spot, (3.2 if boosting else 2.4) * ring, ACCENT if boosting else TEXT, 0.4)
            ink.ring(spot, ring, 1.2 * scale, TEXT, 0.6)
            ink.ring(spot, ring, 2.8 * scale, ACCENT if boosting else TEXT, 1, math.pi * (fuel - 0.5), math.pi * fuel)
            heading = _angle(state.boids.direction[row].tolist())
            ink.arrow(
                toward(spot, heading, ring + 2 * scale), toward(spot, heading, ring + 14 * scale), 2 * scale, TEXT
            )

    def _nearest(self, row: int, wanted: list[bool]) -> Indices:
        """The rows of the boids of the `wanted` species that are nearest to a boid, and within `PILOT_SIGHT`."""
        others = np.flatnonzero(np.array(wanted)[self.state.boids.species]).astype(np.int32)
        distances = np.hypot(*self._offsets(row, others).T)
        near = np.flatnonzero(distances < PILOT_SIGHT * self.camera.scale)
        return others[near[np.argsort(distances[near])[:MOST_MARKED_BOIDS]]]

    def _marks(self, row: int, others: Indices, spot: Pixel) -> Iterator[tuple[Pixel, float, float]]:
        """The place, radius and opacity of a mark round each of `others`. Marks fade in from the limit of sight."""
        sight = PILOT_SIGHT * self.camera.scale
        for other, (dx, dy) in zip(others.tolist(), self._offsets(row, others).tolist(), strict=True):
            opacity = min(1, 2.5 * (1 - math.hypot(dx, dy) / sight))
            yield (spot[0] + dx, spot[1] + dy), 1.2 * self._radius(other) + 2.5 * self.scale, opacity

    def aim(self, start: Point, end: Point) -> None:
        x, y = spot = self.camera.pixel_of(start)
        dx, dy = (self.camera.space.offset(start, end) * self.camera.scale).tolist()
        self.ink.arrow(spot, (x + dx, y + dy), 2 * self.scale, ACCENT)


def _angle(vector: Sequence[float]) -> float:
    return math.atan2(vector[1], vector[0])


def draw_marker(surface: pygame.Surface, ink: Strokes, camera: Camera, marker: Marker, scale: float) -> None:
    """Add a marker's outline to `ink`, and write its label straight onto the surface."""
    radius = marker.radius * camera.scale
    colour = marker.colour
    for x, y in camera.pixels_of(marker.centre, radius + 4):
        if marker.filled:
            ink.disc((x, y), radius, colour, 0.09)
        ink.ring((x, y), radius, 1.5 * scale, colour, 0.7)
        if (share := min(marker.progress, 1)) > 0:
            ink.ring((x, y), radius, 4 * scale, colour, 1, math.pi * (share - 0.5), math.pi * share)
        if marker.label and camera.viewport.inflate(400, 100).collidepoint(x, y):
            text.draw(surface, marker.label, (x, y), round(14 * scale), colour, bold=True, anchor="center")
