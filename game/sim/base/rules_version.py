"""The versions of the simulation's behaviour. A world keeps the version that it began with, so it replays exactly.

A correction that changes results must raise `RULES_VERSION`. It then applies only where a function of this module says
so.
"""

RULES_VERSION = 3  # the version of every new run


def walls_are_sealed(version: int) -> bool:
    """Nothing is born, released or pushed to the far side of a wall."""
    return version >= 2


def boids_leave_corners(version: int) -> bool:
    """A boid that flies into a corner turns back. Without this, each side would steer it into the other."""
    return version >= 2


def pilots_are_fended_off(version: int) -> bool:
    """A boid that a player is flying is turned gently away from an obstacle that it is about to hit."""
    return version >= 2


def walls_stop_touches(version: int) -> bool:
    """No prey is caught, and no food is eaten, through a wall or a shut gate."""
    return version >= 3
