"""The versions of the rules. A world keeps the one that it began under, so its past replays as it was played.

A correction that changes results raises `RULES_VERSION`, and applies behind one condition that is named here.
"""

RULES_VERSION = 2  # that of every new run


def walls_are_sealed(version: int) -> bool:
    """Nothing is born, released or pushed to the far side of a wall."""
    return version >= 2


def boids_leave_corners(version: int) -> bool:
    """A boid that flies into a corner turns round, where the two sides would each steer it into the other."""
    return version >= 2


def pilots_are_fended_off(version: int) -> bool:
    """A pilot is turned gently from whatever solid it is about to hit."""
    return version >= 2
