"""A mill from forces (D'Orsogna et al., 2006): flockyard play mill.toml --rule mill.py"""

from pathlib import Path

import numpy as np

import game

UNIT = 0.15  # the model's unit of length, in world units


class Mill(game.Rule):
    """Newton's law, with a motor, friction, a long pull and a short push. Nobody aligns with anybody."""

    alpha = game.setting(2.0, 0.0, 4.0, "The motor: a force of alpha × speed.")
    beta = game.setting(0.5, 0.2, 1.0, "Friction: a force of beta × speed³.")

    def apply(self, boids, perception):
        velocity = boids.velocity / UNIT
        speed = boids.speed[:, None] / UNIT
        force = (self.alpha - self.beta * speed**2) * velocity

        i, _, offset, distance = perception.pairs(5 * UNIT)
        r = distance / UNIT
        pull = 0.5 * np.exp(-r / 2) - 10 * np.exp(-4 * r)  # the slope of the Morse potential 2.5 exp(-4r) - exp(-r/2)
        np.add.at(force, i, offset * (pull / (distance + 1e-9))[:, None])

        self.record(speed=speed.mean())
        return game.Action(velocity=UNIT * (velocity + force / 60))  # a tick is 1/60 s


if __name__ == "__main__":
    scenario = Path(__file__).with_name("mill.toml")
    for row in game.sweep(scenario, {"mill.alpha": [2, 3]}, seeds=3, ticks=5400, rules=[Mill()], progress=True):
        theory = np.sqrt(row["mill.alpha"] / 0.5)
        print(f"speed {row['mill.speed']:.3f}, in theory {theory:.3f}; rotation {row['rotation']:.2f}")
