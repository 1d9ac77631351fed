"""Random seeds, for runs that the player has not given a seed."""

import random

SEEDS = 10_000  # new seeds are below this, so that they are easy to note down


def other_seed(seed: int) -> int:
    """A random seed that is not this one."""
    return (seed + random.randrange(1, SEEDS)) % SEEDS
