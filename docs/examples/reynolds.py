"""The three rules of Reynolds (1987), written out: flockyard play blank --rule reynolds.py"""

import numpy as np

import game


def total(rows, vectors, count):
    """For each of `count` boids, the sum of the vectors that have its row."""
    return np.column_stack([np.bincount(rows, axis, count) for axis in vectors.T])


def length(vectors):
    return np.sqrt((vectors * vectors).sum(axis=1, keepdims=True)) + 1e-9  # never 0, so we can divide by it


class Reynolds(game.Rule):
    """Fly toward the neighbours, fly the way that they do, and keep clear of the nearest."""

    reach = game.setting(0.07, 0.0, 0.2, "How far it sees.")
    room = game.setting(0.03, 0.001, 0.1, "Others nearer than this push it away.")

    def apply(self, boids, perception):
        i, j, offset, distance = perception.pairs(self.reach)
        closeness = np.maximum(1 - distance / self.room, 0)[:, None]
        centre = total(i, offset, len(boids))
        heading = total(i, boids.direction[j], len(boids))
        away = total(i, -closeness * offset / length(offset), len(boids))
        return 0.2 * centre / length(centre) + 0.5 * heading / length(heading) + 0.9 * away / np.fmax(length(away), 1)


if __name__ == "__main__":
    built_in = {"cohesion": 0.2, "alignment": 0.5, "separation": 0.9, "field_of_view": 360}
    for name, options in {"this rule": {"rules": [Reynolds()]}, "built-in rules": built_in}.items():
        rows = game.sweep("blank", {}, seeds=20, ticks=1800, progress=True, **options)
        order = [row["mean_polarisation"] for row in rows]
        print(f"{name}: polarisation {np.mean(order):.2f} ± {np.std(order, ddof=1) / np.sqrt(len(order)):.2f}")
