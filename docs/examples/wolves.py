"""Wolf, sheep and grass, after Wilensky (1997): flockyard play wolves.toml --rule wolves.py"""

import numpy as np

import game


class Predation(game.Rule):
    """Sheep eat grass and wolves eat sheep. Both roam, breed by chance, and die when their food runs out."""

    regrowth = game.setting(30, 1, 100, "The ticks that grass needs to grow back.")
    grass = game.layer(fill=1, look="grass", colour="#2F7D46")
    meals = game.memory(lambda random, n: random.uniform(0, 2, n), inherit=True)  # its store of food

    def apply(self, boids, perception):
        sheep = boids.of("sheep")
        self.grass.values = np.minimum(self.grass.values + 1 / self.regrowth, 1)
        self.meals += self.grass.take(boids.position, sheep & (self.grass.at(boids.position) > 0.999))
        self.record(grown=np.mean(self.grass.values > 0.999))

        i, j, _, _ = perception.pairs(0.0056)  # a disc with the area of one cell
        meets = ~sheep[i] & sheep[j]
        hunters, first = np.unique(i[meets], return_index=True)  # each wolf picks one sheep,
        eaten, winner = np.unique(j[meets][first], return_index=True)  # and each sheep feeds one wolf
        self.meals[hunters[winner]] += 1

        self.meals -= np.where(sheep, 1 / 4, 1 / 20)  # a meal lasts a sheep 4 ticks, and a wolf 20
        die = self.meals < 0
        die[eaten] = True
        breed = perception.random.random(len(boids)) < np.where(sheep, 0.04, 0.05)
        self.meals[breed] /= 2  # the child inherits the other half

        heading = boids.heading + np.radians(perception.random.triangular(-50, 0, 50, len(boids)))
        velocity = 0.6 * np.column_stack([np.cos(heading), np.sin(heading)])  # one cell a tick
        return game.Action(velocity=velocity, die=die, breed=breed)
