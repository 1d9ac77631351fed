"""What each boid knows of its surroundings at one instant."""

from dataclasses import dataclass

from game.sim.base.units import Indices, Vectors
from game.sim.base.vectors import read_only


@dataclass(frozen=True)
class Perception:
    """A read-only row for each boid. Vectors are relative to the boid, and zero where there is nothing to sense."""

    flockmates: Indices  # how many of its own species it senses
    to_flock_centre: Vectors  # the offset to their mean position, in world units
    flock_heading: Vectors  # the mean direction of those in its field of view; its length shows how well they agree
    crowding: Vectors  # away from flockmates in its personal space; each adds up to 1, the more the nearer
    prey_pull: Vectors  # toward the prey in range; each adds up to 1, the more the nearer
    threat_push: Vectors  # away from hunters and fire in range, likewise
    food_pull: Vectors  # toward the food in range, likewise
    obstacle_push: Vectors  # the way round whatever solid lies ahead in range, longer the more urgent
    force: Vectors  # the wind and the lures, scares and vortices together, in world units per second squared
    lead: Vectors  # the way shown by a flockmate whom a player is flying
    caught_by: Indices  # the row of the boid that catches it in this tick, or -1

    def __post_init__(self) -> None:
        for name, array in vars(self).items():
            object.__setattr__(self, name, read_only(array))
