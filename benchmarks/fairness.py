"""Is the default arena lively and fair? A minute on each of 30 seeds: `python -m benchmarks.fairness`."""

import numpy as np
from numpy.typing import NDArray

import game
from game.sim.base.units import TICKS_PER_SECOND

SEEDS, SECONDS = 30, 60


def minute(seed: int) -> tuple[bool, float, NDArray[np.float64]]:
    """Whether all species live to the end, the catches a second, and each species' mean share."""
    world, counts = game.create("arena", seed=seed), []
    for _ in range(SECONDS):
        world.step(TICKS_PER_SECOND)
        counts.append(list(world.counts().values()))
    return all(counts[-1]), world.simulation.state.catches / SECONDS, np.mean(counts, axis=0) / len(world.boids)


if __name__ == "__main__":
    alive, catches, shares = zip(*map(minute, range(SEEDS)), strict=True)
    print(f"all three species alive at {SECONDS} s: {sum(alive)} of {SEEDS} seeds")
    print(f"catches a second: {np.mean(catches):.1f} on average, {min(catches):.1f} at the least")
    print("mean shares of red, blue and green:", ", ".join(f"{share:.1%}" for share in np.mean(shares, axis=0)))
