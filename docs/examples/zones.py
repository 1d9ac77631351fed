"""Swarm, torus and parallel flock from one slider, after Couzin et al. (2002).

flockyard play zones.toml --rule zones.py
"""

import numpy as np

import game


def total(rows, vectors, count):
    """For each of `count` boids, the sum of the vectors that have its row."""
    return np.column_stack([np.bincount(rows, axis, count) for axis in vectors.T])


def unit(vectors):
    return vectors / np.maximum(np.sqrt((vectors * vectors).sum(axis=1, keepdims=True)), 1e-9)


class Zones(game.Rule):
    """Avoid those in the inner zone. If it is empty, align with the middle zone and approach the outer one."""

    repulsion = game.setting(0.008, 0.0, 0.05, "The radius of the inner zone.")
    orientation = game.setting(0.025, 0.0, 0.2, "The width of the middle zone: swarm, then torus, then parallel.")
    attraction = game.setting(0.2, 0.0, 0.4, "The width of the outer zone.")

    def apply(self, boids, perception):
        middle, count, direction = self.repulsion + self.orientation, len(boids), boids.direction
        i, j, offset, distance = perception.pairs(middle + self.attraction)
        toward = unit(offset)
        seen = (toward * direction[i]).sum(axis=1) > -0.7  # blind to the quarter behind
        close = distance < self.repulsion
        beside, far = seen & ~close & (distance < middle), seen & (distance >= middle)
        social = unit(total(i[beside], direction[j[beside]], count)) + unit(total(i[far], toward[far], count))
        away = -total(i[close], toward[close], count)
        return unit(np.where(away.any(axis=1, keepdims=True), away, social))
