"""The steering rules. Each gives a vector for every boid, and their weighted sum is where the boid wants to go.

Cohesion, alignment and separation are the three rules of Craig Reynolds' boids ("Flocks, Herds, and Schools: A
Distributed Behavioral Model", 1987). Several of the others are simple forms of behaviours in his "Steering Behaviors
for Autonomous Characters" (1999), whose names are given below.

The rules are short because the sums over the neighbours are already in the `Perception`. neighbours/reference.py shows
how one boid works those out, and steering.py adds up the rules.
"""

from abc import ABC, abstractmethod
from typing import Protocol, Self

from game.sim.base.errors import WrongUse
from game.sim.base.units import Vectors
from game.sim.base.vectors import limited, unit, zeros
from game.sim.boids.custom import records
from game.sim.boids.custom.action import Action
from game.sim.boids.custom.names import usual_name
from game.sim.boids.view import Boids
from game.sim.neighbours.perception import Perception


class Rule(ABC):
    """A reason to steer. Subclass this, write `apply`, and pass an instance to `World.add_rule`.

    This rule turns a boid that flies to the right until it flies down the screen:

    >>> import game
    >>> import numpy as np
    >>> class FlyDown(game.Rule):
    ...     def apply(self, boids, perception):
    ...         return np.tile([0.0, 1.0], (len(boids), 1))
    >>> world = game.create("empty")
    >>> world.add_boids("red", [(0.5, 0.5)], headings=0.0)
    >>> world.add_rule(FlyDown(), weight=2)
    'fly_down'
    >>> world.step(60)
    >>> round(float(np.degrees(world.boids.heading[0])))
    90
    """

    @abstractmethod
    def apply(self, boids: Boids, perception: Perception) -> Vectors | Action:
        """Return an array of shape (n, 2), or (n, 3) in 3D, in which a length of 1 is full effort. Or an `Action`."""

    def record(self, /, **values: float) -> None:
        """Note some numbers, from `apply`. Each is a column `rule.name` of the chart, the history and the CSV files."""
        records.record(values)

    def __new__(cls, /, *values: object, **settings: object) -> Self:
        if (values or settings) and cls.__init__ is object.__init__:
            name, value = next(iter(settings.items()), ("reach", 0.1))
            raise WrongUse(
                f"{cls.__name__}() takes no arguments. Declare `{name} = game.setting(...)` in its class. Then write "
                f'`rule.{name} = {value!r}`, or `world.set("{usual_name(cls)}.{name}", {value!r})` once it is added.'
            )
        return super().__new__(cls)


class SteeringRule(Protocol):
    """The type of the built-in rules, which only steer."""

    def apply(self, boids: Boids, perception: Perception) -> Vectors: ...


class Cohesion(Rule):
    """Steer toward the centre of the flockmates in range (Reynolds' "flock centering")."""

    def apply(self, boids: Boids, perception: Perception) -> Vectors:
        return unit(perception.to_flock_centre)


class Alignment(Rule):
    """Steer the way that the flockmates in view are heading (Reynolds' "velocity matching")."""

    def apply(self, boids: Boids, perception: Perception) -> Vectors:
        return unit(perception.flock_heading)


class Separation(Rule):
    """Steer away from flockmates that are too close, harder the closer they are (Reynolds' "collision avoidance")."""

    def apply(self, boids: Boids, perception: Perception) -> Vectors:
        return limited(perception.crowding)


class Chase(Rule):
    """Steer toward prey, above all the nearest (Reynolds' "seek")."""

    def apply(self, boids: Boids, perception: Perception) -> Vectors:
        return unit(perception.prey_pull)


class Evade(Rule):
    """Steer away from hunters and fire, harder the closer they are (Reynolds' "flee")."""

    def apply(self, boids: Boids, perception: Perception) -> Vectors:
        return limited(4 * perception.threat_push)


class Avoid(Rule):
    """Steer around obstacles, walls and the ground (Reynolds' "obstacle avoidance")."""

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
    """Follow the flockmate that a player is flying (Reynolds' "leader following")."""

    def apply(self, boids: Boids, perception: Perception) -> Vectors:
        return perception.lead


class Level(Rule):
    """Pull out of a climb or a dive. In 2D this does nothing."""

    def apply(self, boids: Boids, perception: Perception) -> Vectors:
        push = zeros(*perception.crowding.shape)
        push[:, 2:] = -boids.direction[:, 2:]
        return push


class Affinity(Rule):
    """Steer toward the species that attract the boid, and away from those that repel it, as in Particle Life."""

    def apply(self, boids: Boids, perception: Perception) -> Vectors:
        return perception.attraction


class Sniff(Rule):
    """Steer toward the layers that the boid seeks, and away from those that it avoids (Jones, 2010)."""

    def apply(self, boids: Boids, perception: Perception) -> Vectors:
        return perception.layer_pull


# A rule's weight is the `Species` setting of the same name, so every species has its own mix of rules.
RULES: dict[str, SteeringRule] = {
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
    "sniff": Sniff(),
}
