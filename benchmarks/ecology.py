"""What the worlds with layers, hunger and changes of species must show: `python -m benchmarks.ecology [NAME ...]`.

With no name it measures everything, in about 15 minutes. The tests run the same experiments with one seed.

The main results are in docs/models.md. These are the methods behind them, and the other results:

- `meadow`: with no regrowth and no wolves, the last sheep starves after 18 to 20 s.
- `scaling`: at ten times its area, a tick of the meadow takes about 4 times the processor time.
- `speed`: there are no wolves, `speed_mutation` is 0.4 and `speed_cost` is 0.1. The sheep that start slow reach a mean
  of 0.080 to 0.081 u/s, and those that start fast 0.082 to 0.084.
- `ants`: 300 ants bring home 1,267 to 1,391 loads. They are compared with ants that lay no trail.
- `bridge`: a wall has two gaps, and one way is 1.9 times as long. All the carriers take the short one. This follows the
  double bridge of Goss et al. (1989), but the cause differs. Their ants choose by the trail alone. These carriers
  follow the nest's smell, which is stronger along the short way, and their trail then leads the searchers.
- `epidemic`: R0 is the contact rate over the recovery rate. The first is measured from how fast a fixed number of
  infected catch the susceptible, and the second from how fast a wholly infected world recovers.
"""

import dataclasses
import math
import sys
import time

import numpy as np

from game.api.world import World
from game.compute import accelerator
from game.sim.base.units import TICKS_PER_SECOND
from game.sim.model.layer import BrushStroke
from game.sim.model.releases import Flock
from game.sim.scenario import Scenario
from game.sim.simulation import Simulation
from game.storage.toml import scenarios

SEEDS = 10
MEADOW_SEEDS = 20


def preset(name: str, settings: dict[str, object] | None = None) -> Scenario:
    return scenarios.load(name).tuned(settings or {})


def start(scenario: Scenario, seed: int) -> World:
    """A world that keeps no keyframes, which only rewinding needs."""
    world = World(Simulation(scenario, seed))
    world.simulation.timeline.spacing = 10**9
    return world


def run(world: World, seconds: float) -> None:
    world.simulation.step(round(seconds * TICKS_PER_SECOND))


def seconds_until_none(world: World, names: list[str], limit: int) -> int | None:
    """Run until one of these species has no boids. The result is None if all outlast the limit."""
    for second in range(1, limit + 1):
        run(world, 1)
        if not all(world.counts()[name] for name in names):
            return second
    return None


# The meadow


def starving_time(seed: int) -> int | None:
    """How long the sheep last with no regrowth. There are no wolves, so only hunger can kill them."""
    world = start(preset("meadow", {"grass.growth": 0, "wolf.share": 0}), seed)
    return seconds_until_none(world, ["sheep"], 120)


def meadow() -> None:
    lived = 0
    for seed in range(MEADOW_SEEDS):
        world = start(preset("meadow"), seed)
        end = seconds_until_none(world, ["sheep", "wolf"], 300)
        lived += end is None
        print(f"meadow, seed {seed}: {world.counts()} at {end or 300} s", flush=True)
    print(f"meadow: both species live for 300 s in {lived} of {MEADOW_SEEDS} seeds")
    print(f"meadow with no regrowth: the last sheep starves after {[starving_time(seed) for seed in range(SEEDS)]} s")


def scaling() -> None:
    """The two worlds take turns, so that a busy machine slows both alike."""
    usual = preset("meadow").settings.boids
    worlds = [start(preset("meadow", {"boids": usual * times}), 1) for times in (1, 10)]
    spent = [0.0, 0.0]
    for _ in range(30):
        for k, world in enumerate(worlds):
            before = time.process_time()
            run(world, 1)
            spent[k] += time.process_time() - before
    print(f"meadow at ten times its area: {spent[1] / spent[0]:.1f}x the processor time")


def inherited_speeds(first_speed: float, seed: int, minutes: int) -> list[float]:
    """The mean speed of sheep that inherit it, in u/s, at the start and after each minute. There are no wolves."""
    evolving = {"min_speed": first_speed, "max_speed": first_speed, "speed_mutation": 0.4, "speed_cost": 0.1}
    world = start(preset("meadow", evolving | {"wolf.share": 0}), seed)
    speeds = [float(world.boids.speed.mean())]
    for _ in range(minutes):
        run(world, 60)
        speeds.append(float(world.boids.speed.mean()))
    return speeds


def speed() -> None:
    for seed in range(3):
        for first_speed in (0.03, 0.12):
            speeds = " ".join(f"{each:.3f}" for each in inherited_speeds(first_speed, seed, minutes=5))
            print(f"speed, seed {seed}, by the minute: {speeds}", flush=True)


# The ants


def loads(seed: int, seconds: int, lays_trail: bool) -> int:
    """The number of carriers that turn back into searchers, which they do only at home."""
    world = start(preset("ants"), seed)
    if not lays_trail:
        world.set_species("carrier", lays={"trail": 0})
    carrier = list(world.counts()).index("carrier")
    count = 0
    for _ in range(seconds * TICKS_PER_SECOND):
        was_carrier = world.simulation.state.boids.species == carrier
        world.simulation.step()
        count += int(np.count_nonzero(was_carrier & (world.simulation.state.boids.species != carrier)))
    return count


def ants() -> None:
    for seed in range(SEEDS):
        with_trail = loads(seed, 60, lays_trail=True)
        without = loads(seed, 60, lays_trail=False)
        print(
            f"ants, seed {seed}: {with_trail} loads, {without} with no trail: {with_trail / without:.1f}x", flush=True
        )


def double_bridge(seed: int) -> World:
    """The ants, with a wall between their nest and their food. It has two equal gaps, at the top and at the bottom.

    The way through one gap is 1.9 times as long as through the other. The short way is at the top for even seeds.
    """
    y = 0.7 if seed % 2 else 0.3
    strokes = (BrushStroke("home", ((0.3, y),), 0.03), BrushStroke("food", ((0.7, y),), 0.08))
    flocks = (Flock("searcher", (0.3, y), spread=0.04, aligned=False),)
    world = start(dataclasses.replace(preset("ants"), strokes=strokes, flocks=flocks, entities=()), seed)
    for top, bottom in ((0, 0.08), (0.22, 0.78), (0.92, 0.999)):
        world.add_wall((0.5, top), (0.5, bottom), 0.02)
    return world


def short_way_shares(seed: int, lays_trail: bool = True) -> dict[str, float]:
    """For each species, the share of its passages that go through the nearer gap, from 30 s to 60 s."""
    world = double_bridge(seed)
    if not lays_trail:
        world.set_species("carrier", lays={"trail": 0})
    run(world, 30)
    middle = np.divide(world.size, 2)
    passages = np.zeros((2, 2))  # by species, and then the long way and the short way
    for _ in range(30 * TICKS_PER_SECOND):
        was_right = world.simulation.state.boids.position[:, 0] > middle[0]
        world.simulation.step()
        boids = world.simulation.state.boids
        is_right, is_low = (boids.position > middle).T
        crossed = is_right != was_right
        is_short = is_low[crossed] == seed % 2
        np.add.at(passages, (boids.species[crossed], is_short.astype(int)), 1)
    return dict(zip(world.counts(), (passages[:, 1] / passages.sum(axis=1)).round(2).tolist(), strict=True))


def bridge() -> None:
    for seed in range(SEEDS):
        shares = short_way_shares(seed)
        without = short_way_shares(seed, lays_trail=False)
        print(f"bridge, seed {seed}: the short way has {shares}, and {without} with no trail", flush=True)


# The epidemic


def rate_of_loss(world: World, species: str, seconds: float) -> float:
    """The rate k at which a species dwindles, if its number follows exp(−k t)."""
    before = world.counts()[species]
    run(world, seconds)
    return math.log(before / world.counts()[species]) / seconds


def reproduction_number(seed: int) -> float:
    """R0 = β / γ. Each rate has an experiment of its own, in which there is no epidemic.

    For the contact rate β, the infected never recover, and they remove those whom they catch. So their share i of the
    starting boids stays fixed, and the susceptible dwindle at the rate β i.
    For the recovery rate γ, all start infected.
    """
    fixed = {"infected.on_catch": "eat", "infected.becomes_rate": 0, "infected.share": 5, "susceptible.share": 95}
    contact = rate_of_loss(start(preset("epidemic", fixed), seed), "susceptible", 30) / 0.05
    recovery = rate_of_loss(start(preset("epidemic", {"susceptible.share": 0}), seed), "infected", 8)
    return contact / recovery


def predicted_size(r0: float, susceptible: float) -> float:
    """The share z that is ever infected, from z = 1 − s exp(−R0 z) (Kermack and McKendrick, 1927).

    s is the share that is susceptible at the start. Repeating the equation converges on its solution.
    """
    size = 1.0
    for _ in range(1000):
        size = 1 - susceptible * math.exp(-r0 * size)
    return size


def final_sizes(seed: int, r0: float) -> tuple[float, float]:
    """The share of the boids that are ever infected, and the share that the SIR equation predicts."""
    world = start(preset("epidemic"), seed)
    total = len(world.boids)
    predicted = predicted_size(r0, world.counts()["susceptible"] / total)
    while world.counts()["infected"]:
        run(world, 1)
    return world.counts()["recovered"] / total, predicted


def epidemic() -> None:
    estimates = [reproduction_number(100 + seed) for seed in range(5)]
    r0 = float(np.mean(estimates))
    print(f"epidemic: R0 is {r0:.2f}, the mean of {np.round(estimates, 2)}")
    for seed in range(SEEDS):
        size, predicted = final_sizes(seed, r0)
        print(f"epidemic, seed {seed}: a final size of {size:.3f}, against {predicted:.3f}", flush=True)


if __name__ == "__main__":
    measures = {each.__name__: each for each in (meadow, scaling, speed, ants, bridge, epidemic)}
    accelerator.prepare()
    for name in sys.argv[1:] or measures:
        measures[name]()
