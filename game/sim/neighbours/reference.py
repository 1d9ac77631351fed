"""Reynolds' boids as a textbook gives them: one boid, one loop over its neighbours, and three rules.

The model is from Craig Reynolds, "Flocks, Herds, and Schools: A Distributed Behavioral Model" (1987). No boid knows
about the whole flock. Each one senses only the flockmates near it, and steers by three rules:

- cohesion ("flock centering" in the paper): fly toward the centre of your flockmates;
- alignment ("velocity matching"): fly the way that they fly;
- separation ("collision avoidance"): keep away from those that are too close.

A boid flies to the right. One flockmate is ahead of it and flies down the screen, and another is out of range:

>>> from game.sim.base.space import Space
>>> bird = Species("bird", sensing_range=0.1, personal_space=0.04, cohesion=1, alignment=0.5, separation=4)
>>> boid = Boid(bird, position=(0.5, 0.5), direction=(1, 0))
>>> boids = [boid, Boid(bird, (0.52, 0.5), (0, 1)), Boid(bird, (0.9, 0.9), (1, 0))]
>>> spatial_hash = SpatialHash(Space((1, 1), wrapping=True), [each.position for each in boids], max_radius=0.1)
>>> senses = boid.sense(boids, spatial_hash)
>>> senses.flockmates
1
>>> print(cohesion(senses), alignment(senses), separation(senses))
[1. 0.] [0. 1.] [-0.5  0. ]
>>> print(boid.steering(senses))
[-1.   0.5]

The game does not run this file, because a Python loop is too slow for thousands of boids. It runs a fast form, which
works on all the boids at once. The tests check that both back ends give the same answers as this file:

    here                              in the game
    Boid.sense                        `sense` in sense.py, which runs the loop in the fast_sums files
    Senses                            `Perception` in perception.py, with a row for each boid
    cohesion, alignment, separation   the classes of those names in boids/rules.py
    Boid.steering                     `steer` in boids/steering.py
    Boid.fly                          `move` in boids/motion.py, which also changes speed, wanders and hits obstacles

The fast form also senses prey, hunters, food and obstacles. For flockmates it differs in only two cases: it pushes
apart boids that are on the very same point, and in a very dense crowd it looks at a sample (see fast_hash.py).
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from game.sim.base.units import DT, Point
from game.sim.model.species import Species
from game.sim.neighbours.spatial_hash import SpatialHash

Vector = NDArray[np.float64]  # (x, y), or (x, y, z) in 3D


@dataclass
class Senses:
    """What one boid knows about its flockmates, which are the boids of its own species that it senses."""

    flockmates: int  # how many there are
    to_flock_centre: Vector  # from the boid to their mean position
    flock_heading: Vector  # the mean direction of those that are in its field of view
    crowding: Vector  # points away from those that are in its personal space


@dataclass
class Boid:
    """One boid. Its species holds its settings: how far it senses, and the weight of each rule."""

    species: Species
    position: Point
    direction: Point  # the way that it flies, as a vector of length 1

    def sense(self, boids: Sequence["Boid"], spatial_hash: SpatialHash) -> Senses:
        """Look at each neighbour in turn. `spatial_hash` holds the positions of `boids`, in the same order."""
        species = self.species
        offsets = []  # from this boid to each flockmate
        directions = []  # of the flockmates in view
        pushes = []  # away from each flockmate that is too close

        for index in spatial_hash.neighbours(self.position, species.sensing_range):
            other = boids[index]
            if other is self or other.species != species:
                continue
            offset = spatial_hash.space.offset(self.position, other.position)
            in_view = self.has_in_view(offset)
            if species.view_limits == "everything" and not in_view:
                continue  # by default the field of view limits only alignment

            offsets.append(offset)
            if in_view:
                directions.append(np.array(other.direction))
            if length(offset) < species.personal_space:
                closeness = 1 - length(offset) / species.personal_space  # 0 at the edge of that space, 1 at the boid
                pushes.append(-unit(offset) * closeness)

        if species.count_self:
            directions.append(np.array(self.direction))
        zero = np.zeros(len(self.position))
        return Senses(
            flockmates=len(offsets),
            to_flock_centre=np.mean(offsets, axis=0) if offsets else zero,
            flock_heading=np.mean(directions, axis=0) if directions else zero,
            crowding=sum(pushes, zero),
        )

    def has_in_view(self, offset: Vector) -> bool:
        """Whether a place at this offset is in the field of view, which is a cone around the boid's direction."""
        if length(offset) == 0:
            return True
        cosine = np.clip(np.dot(unit(offset), self.direction), -1, 1)  # rounding can take it just past 1
        return math.degrees(math.acos(cosine)) <= self.species.field_of_view / 2

    def steering(self, senses: Senses) -> Vector:
        """Where the boid wants to go: the sum of the three rules, each multiplied by its weight."""
        return (
            self.species.cohesion * cohesion(senses)
            + self.species.alignment * alignment(senses)
            + self.species.separation * separation(senses)
        )

    def fly(self, steering: Vector, speed: float) -> None:
        """One tick of flight in 2D: turn part of the way toward `steering`, and then move straight ahead."""
        heading = math.atan2(self.direction[1], self.direction[0])
        wanted = math.atan2(steering[1], steering[0])
        turn = math.remainder(wanted - heading, 2 * math.pi)  # the short way round
        heading += self.species.agility * turn
        self.direction = math.cos(heading), math.sin(heading)
        x, y = self.position
        self.position = x + self.direction[0] * speed * DT, y + self.direction[1] * speed * DT


def cohesion(senses: Senses) -> Vector:
    """Steer toward the centre of the flockmates."""
    return unit(senses.to_flock_centre)


def alignment(senses: Senses) -> Vector:
    """Steer the way that the flockmates in view are heading."""
    return unit(senses.flock_heading)


def separation(senses: Senses) -> Vector:
    """Steer away from flockmates that are too close: harder the closer they are, up to a length of 1."""
    return unit(senses.crowding) if length(senses.crowding) > 1 else senses.crowding


def length(vector: Vector) -> float:
    return math.hypot(*vector)


def unit(vector: Vector) -> Vector:
    """The vector scaled to a length of 1. A zero vector has no direction, so it stays zero."""
    return vector / length(vector) if length(vector) > 0 else vector
