"""Rules for the tests of this folder."""

import game


def rule_of(apply, name="Probe", **declared):
    """A rule whose `apply` is this function."""
    return type(name, (game.Rule,), {"apply": apply, **declared})()


def acting(name="Probe", **parts):
    """A rule that returns an action. Each part is a value, or a function of the boids."""

    def apply(self, boids, perception):
        return game.Action(**{key: part(boids) if callable(part) else part for key, part in parts.items()})

    return rule_of(apply, name)


class Graze(game.Rule):
    """Uses all that a rule can do."""

    moss = game.layer(fill=1, growth=0.1)
    store = game.memory(lambda random, n: random.random(n), inherit=True)
    bite = game.setting(0.2)

    def apply(self, boids, perception):
        store = self.store + self.moss.take(boids.position, self.bite) - 0.05
        full = store > 2
        self.store = store / (1 + full)
        self.record(stored=store.mean(), tick=perception.tick)
        velocity = 0.2 * boids.direction + 0.001 * self.moss.gradient(boids.position)
        return game.Action(velocity=velocity, die=store < 0, breed=full, become={"blue": store > 1.5})
