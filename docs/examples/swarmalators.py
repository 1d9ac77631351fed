"""Swarmalators (O'Keeffe, Hong and Strogatz, 2017): flockyard play blank --rule swarmalators.py"""

import numpy as np

import game

UNIT = 0.3  # the model's unit of length, in world units


class Swarmalators(game.Rule):
    """Each has a phase. Those alike in phase attract each other more, and those nearby shift each other's phase."""

    likeness = game.setting(1.0, -1.0, 1.0, "J: how much more those alike in phase attract each other.")
    sync = game.setting(0.0, -1.0, 1.0, "K: how strongly phases pull together. Below 0 they push apart.")
    phase = game.memory(lambda random, n: (random.permutation(n) + random.random()) / n)  # 0 to 1, evenly spread

    def apply(self, boids, perception):
        place = boids.location / UNIT
        offset = place[None, :] - place[:, None]  # offset[i, j] leads from boid i to boid j
        distance = np.maximum(np.linalg.norm(offset, axis=2), 0.01)
        lag = 2 * np.pi * (self.phase[None, :] - self.phase[:, None])
        pull = 1 + self.likeness * np.cos(lag) - 1 / distance**2
        shift = self.sync * np.mean(np.sin(lag) / distance, axis=1)  # in radians a second
        self.phase = (self.phase + shift / (2 * np.pi) / 60) % 1
        return game.Action(velocity=UNIT * np.mean(pull[:, :, None] * offset, axis=1))


def radii(world):
    """The distances of the nearest and the farthest boid from the centre, in the model's units."""
    place = world.boids.location / UNIT
    radius = np.linalg.norm(place - place.mean(axis=0), axis=1)
    return {"inner": radius.min(), "outer": radius.max()}


if __name__ == "__main__":
    rows = game.sweep("blank", {}, seeds=10, ticks=1800, rules=[Swarmalators()], measure=radii, progress=True)
    for name, theory in {"inner": 0.477, "outer": 1.266}.items():
        found = [row[name] for row in rows]
        print(f"{name} radius {np.mean(found):.2f} ({min(found):.2f} to {max(found):.2f}), in theory {theory}")
