"""A few who know the way steer a group that cannot tell who they are, after Couzin et al. (2005).

flockyard play leaders.toml --rule leaders.py
python leaders.py
"""

import statistics
from pathlib import Path

import numpy as np

import game

SCENARIO = Path(__file__).with_name("leaders.toml")


def total(rows, vectors, count):
    """For each of `count` boids, the sum of the vectors that have its row."""
    return np.column_stack([np.bincount(rows, axis, count) for axis in vectors.T])


def unit(vectors):
    return vectors / np.maximum(np.sqrt((vectors * vectors).sum(axis=1, keepdims=True)), 1e-9)


class Leaders(game.Rule):
    """Keep clear, and otherwise join and follow the neighbours. The first species also wants to go right."""

    room = game.setting(0.016, 0.0, 0.05, "Others nearer than this are avoided.")
    reach = game.setting(0.1, 0.0, 0.3, "How far it sees.")
    preference = game.setting(0.5, 0.0, 2.0, "How much the informed care about the way, where the group counts 1.")

    def apply(self, boids, perception):
        count, direction = len(boids), boids.direction
        i, j, offset, distance = perception.pairs(self.reach)
        toward, close = unit(offset), distance < self.room
        away, social = -total(i[close], toward[close], count), direction + total(i, toward + direction[j], count)
        wish = unit(np.where(away.any(axis=1, keepdims=True), away, social))
        wish[boids.species == 0, 0] += self.preference
        return unit(wish)


def accuracy(world):
    """The mean cosine of the uninformed boids' error: 1 if all go the right way, 0 for no better than chance."""
    return world.boids.direction[world.boids.species == 1, 0].mean()


if __name__ == "__main__":
    for preference in (0, 0.5):
        vary = {"leaders.preference": [preference]}
        rows = game.sweep(SCENARIO, vary, seeds=20, ticks=1200, rules=[Leaders()], measure=accuracy, progress=True)
        print(f"preference {preference}: accuracy {statistics.fmean(row['accuracy'] for row in rows):.2f}")
