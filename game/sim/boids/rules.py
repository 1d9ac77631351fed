"""The rules that boids steer by. Each gives one vector a boid; their weighted sum is where the boid wants to go."""

from abc import ABC, abstractmethod

from game.sim.base.units import Vectors
from game.sim.base.vectors import limited, unit, zeros
from game.sim.boids.view import Boids
from game.sim.neighbours.perception import Perception


class Rule(ABC):
    """A reason to steer. Subclass this, write `apply`, and hand an instance to `World.add_rule`."""

    @abstractmethod
    def apply(self, boids: Boids, perception: Perception) -> Vectors:
        """Return an array of shape (n, 2), or (n, 3) in 3D, and change nothing. A length of 1 is full effort."""


class Cohesion(Rule):
    """Steer toward the centre of the flockmates in range."""

    def apply(self, boids: Boids, perception: Perception) -> Vectors:
        return unit(perception.to_flock_centre)


class Alignment(Rule):
    """Steer the way that the flockmates in view are heading."""

    def apply(self, boids: Boids, perception: Perception) -> Vectors:
        return unit(perception.flock_heading)


class Separation(Rule):
    """Steer away from flockmates that come too close, harder the closer they are."""

    def apply(self, boids: Boids, perception: Perception) -> Vectors:
        return limited(perception.crowding)


class Chase(Rule):
    """Steer toward prey, above all the nearest."""

    def apply(self, boids: Boids, perception: Perception) -> Vectors:
        return unit(perception.prey_pull)


class Evade(Rule):
    """Steer away from hunters and fire, harder the closer they are."""

    def apply(self, boids: Boids, perception: Perception) -> Vectors:
        return limited(4 * perception.threat_push)


class Avoid(Rule):
    """Steer round what is solid."""

    def apply(self, boids: Boids, perception: Perception) -> Vectors:
        return perception.obstacle_push


class Forage(Rule):
    """Steer toward food."""

    def apply(self, boids: Boids, perception: Perception) -> Vectors:
        return unit(perception.food_pull)


class Drift(Rule):
    """Give way to wind, lures, scares and vortices."""

    def apply(self, boids: Boids, perception: Perception) -> Vectors:
        return perception.force


class Follow(Rule):
    """Go where the player's boid leads."""

    def apply(self, boids: Boids, perception: Perception) -> Vectors:
        return perception.lead


class Level(Rule):
    """Pull out of a climb or a dive. In 2D there are none."""

    def apply(self, boids: Boids, perception: Perception) -> Vectors:
        push = zeros(*perception.crowding.shape)
        push[:, 2:] = -boids.direction[:, 2:]
        return push


class Affinity(Rule):
    """Steer toward the species that attract it, and away from those that repel it."""

    def apply(self, boids: Boids, perception: Perception) -> Vectors:
        return perception.attraction


# Each is weighed by the `Species` setting of the same name, so every species has a rule set of its own.
RULES: dict[str, Rule] = {
    "cohesion": Cohesion(),
    "alignment": Alignment(),
    "separation": Separation(),
    "chase": Chase(),
    "evade": Evade(),
    "avoid": Avoid(),
    "forage": Forage(),
    "drift": Drift(),
    "follow": Follow(),
    "level": Level(),
    "affinity": Affinity(),
}
