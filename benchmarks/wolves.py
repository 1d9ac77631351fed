"""Runs docs/examples/wolves.py beside Mesa's wolf-sheep example: `python -m benchmarks.wolves`.

All get the same field, the same numbers of animals at the start and the same rates. Mesa's animals look for food and
avoid wolves, while Wilensky's roam blindly. So Mesa's model is also run with his walk, to compare the populations.
"""

import argparse
import math
import statistics
import time
from pathlib import Path
from unittest.mock import patch

from mesa.examples.advanced.wolf_sheep.agents import Animal, Sheep, Wolf
from mesa.examples.advanced.wolf_sheep.model import WolfSheep
from mesa.experimental.devs import ABMSimulator

import game
from game.compute import accelerator
from game.storage.rule_files import RuleFile

EXAMPLE = Path(__file__).parents[1] / "docs" / "examples" / "wolves.py"
COLUMNS, ROWS = 120, 80  # the cells of wolves.toml

Result = tuple[float, float, float, float]  # sheep, wolves, percent of the grass that is grown, and ms a step


def flockyard(seed: int, steps: int) -> Result:
    """Let the model settle for `steps`, and give the means over as many more. The other two do the same."""
    world = game.create(EXAMPLE.with_suffix(".toml"), seed=seed, rules=RuleFile(EXAMPLE).load())
    world.step(steps)
    start = time.process_time()
    world.step(steps)
    ms = 1000 * (time.process_time() - start) / steps
    sheep, wolves, grown = (world.history()[name][-steps:].mean() for name in ("sheep", "wolf", "predation.grown"))
    return sheep, wolves, 100 * grown, ms


def mesa(seed: int, steps: int) -> Result:
    simulator = ABMSimulator()
    model = WolfSheep(COLUMNS, ROWS, initial_sheep=400, initial_wolves=200, seed=seed, simulator=simulator)
    simulator.run_for(steps)
    start = time.process_time()
    simulator.run_for(steps)
    ms = 1000 * (time.process_time() - start) / steps
    means = model.datacollector.get_model_vars_dataframe().tail(steps).mean()
    return means["Sheep"], means["Wolves"], 100 * means["Grass"] / (COLUMNS * ROWS), ms


def roam(animal: Animal) -> None:
    """Wilensky's walk: turn up to 50° each way, and go forward by the width of a cell."""
    random = animal.random
    if not hasattr(animal, "heading"):
        animal.heading = random.uniform(0, math.tau)
        animal.y, animal.x = (corner + random.random() for corner in animal.cell.coordinate)
    animal.heading += math.radians(random.uniform(0, 50) - random.uniform(0, 50))
    animal.x += math.cos(animal.heading)
    animal.y += math.sin(animal.heading)
    animal.cell = animal.model.grid[math.floor(animal.y) % ROWS, math.floor(animal.x) % COLUMNS]


def mesa_roaming(seed: int, steps: int) -> Result:
    with patch.object(Sheep, "move", roam), patch.object(Wolf, "move", roam):
        return mesa(seed, steps)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, default=3)
    parser.add_argument("--steps", type=int, default=500, help="to settle, and as many again to measure")
    options = parser.parse_args()
    accelerator.prepare()
    models = {"Flockyard": flockyard, "Mesa, with Wilensky's walk": mesa_roaming, "Mesa, as it comes": mesa}
    runs = [[model(seed, options.steps) for model in models.values()] for seed in range(options.seeds)]
    print(f"{'':<28}{'sheep':>14}{'wolves':>14}{'grass %':>14}{'CPU ms a step':>14}")
    ours = statistics.fmean(run[0][-1] for run in runs)
    for name, results in zip(models, zip(*runs, strict=True), strict=True):
        columns = list(zip(*results, strict=True))
        ranges = "".join(f"{min(column):.0f} to {max(column):.0f}".rjust(14) for column in columns[:-1])
        ms = statistics.fmean(columns[-1])
        print(f"{name:<28}{ranges}{ms:14.2f}{ms / ours:8.1f}×")


if __name__ == "__main__":
    main()
