"""Seven nearest neighbours against a fixed range, while a falcon attacks, after Ballerini et al. (2008).

flockyard play starlings.toml --rule starlings.py
python starlings.py
"""

from pathlib import Path

import numpy as np

import game

SCENARIO = Path(__file__).with_name("starlings.toml")


class Neighbours(game.Rule):
    """The first species follows its neighbours and keeps near them. Only the choice of neighbours differs."""

    nearest = game.setting(True, help="Heed a number of the nearest, however far, rather than all within the reach.")
    number = game.setting(7, 1, 20, "How many of the nearest.")
    reach = game.setting(0.03, 0.0, 0.3, "The fixed range.")

    def apply(self, boids, perception):
        i, j, offset, distance = perception.nearest(self.number) if self.nearest else perception.pairs(self.reach)
        mates = (boids.species[i] == 0) & (boids.species[j] == 0)
        pull = boids.direction[j] + 0.5 * offset / np.maximum(distance, 1e-9)[:, None]
        total = np.column_stack([np.bincount(i, axis * mates, len(boids)) for axis in pull.T])
        return total / np.maximum(np.bincount(i, mates, len(boids)), 1)[:, None]


def pieces(world):
    """What is left: the flocks of three or more, and the birds with no other in sight."""
    places = world.boids.location[world.boids.species == 0]
    offsets = (places[:, None] - places + np.divide(world.size, 2)) % world.size - np.divide(world.size, 2)
    in_sight = np.linalg.norm(offsets, axis=2) < world.get("starling.sensing_range")
    return {"pieces": world.measures("starling")["flocks"], "stragglers": np.sum(in_sight.sum(axis=1) == 1)}


if __name__ == "__main__":
    for vary in ({}, *({"neighbours.nearest": [False], "neighbours.reach": [reach]} for reach in (0.03, 0.08))):
        rows = game.sweep(SCENARIO, vary, seeds=20, ticks=600, rules=[Neighbours()], measure=pieces, progress=True)
        means = (f"{np.mean([row[name] for row in rows]):.1f} {name}" for name in ("pieces", "stragglers"))
        print(vary or "the seven nearest", *means, sep=", ")
