"""Measures a world, and sweeps a scenario over settings and seeds."""

import contextlib
import itertools
import math
import queue
import statistics
from collections.abc import Callable, Iterable, Mapping, Sequence
from concurrent.futures import Executor, Future
from dataclasses import dataclass

import numpy as np

from game.compute import accelerator
from game.sim.analysis import measures
from game.sim.analysis.figures import DIGITS, figures
from game.sim.base.errors import InputError, brief
from game.sim.base.settings import Setting, Value
from game.sim.build import build_of
from game.sim.editing import tuning
from game.sim.scenario import Scenario
from game.sim.simulation import Simulation
from game.storage.flock import saves
from game.storage.paths import PathLike
from game.storage.toml import scenarios
from game.storage.worlds import check_ticks

MAX_RUNS = 100_000
SAMPLES = 50  # moments in the second half of a run over which its means are taken
SEEDS = Setting("seeds", 1, "How many seeds to run, counting from 0.", 1, MAX_RUNS)

Row = dict[str, Value]


@dataclass(frozen=True)
class Trial:
    """One run of a sweep. It is plain data, so it can go to another process or another computer."""

    scenario: Scenario
    values: dict[str, Value]
    seed: int
    ticks: int

    def run(self) -> Row:
        """Its row: the values, the seed, the figures at the end, and means over the second half."""
        accelerator.prepare()
        simulation = Simulation(self.scenario.tuned(self.values), self.seed)
        simulation.timeline.spacing = self.ticks + 1  # nobody will rewind it, so it needs no keyframes
        samples = []
        for tick in sorted({self.ticks - k * self.ticks // (2 * SAMPLES) for k in range(SAMPLES)}):
            simulation.step(tick - simulation.tick)
            samples.append((measures.polarisation(simulation.state), measures.rotation(simulation.state)))
        polarisation, rotation = (round(statistics.fmean(column), DIGITS) for column in zip(*samples, strict=True))
        means = {"mean_polarisation": polarisation, "mean_rotation": rotation}
        return {**self.values, "seed": self.seed, **figures(simulation.state), **means, "hash": simulation.state_hash()}


def scenario_of(what: PathLike) -> Scenario:
    """A built-in scenario, the one in a file, or the build of a save."""
    path = scenarios.locate(what)
    if not saves.is_save(path):
        return scenarios.load(path)
    simulation = saves.load(path).simulation
    return build_of(simulation.state, simulation.scenario)


def plan(scenario: Scenario, vary: Mapping[str, Iterable[object]], seeds: int, ticks: int) -> list[Trial]:
    """Every combination of the values with every seed. Anything wrong is refused now, before any of them runs."""
    if not isinstance(vary, Mapping):
        raise InputError(f"vary must map settings to lists of values, such as {{'wander': [0, 1]}}, not {brief(vary)}.")
    seed_count, tick_count = int(SEEDS.check(seeds)), check_ticks(ticks)
    choices = {name: _checked_values(scenario, name, values) for name, values in vary.items()}
    runs = seed_count * math.prod(map(len, choices.values()))
    if runs > MAX_RUNS:
        raise InputError(f"That makes {runs:,} runs, and a sweep has at most {MAX_RUNS:,}.")
    combinations = (dict(zip(choices, values, strict=True)) for values in itertools.product(*choices.values()))
    return [Trial(scenario, values, seed, tick_count) for values in combinations for seed in range(seed_count)]


def _checked_values(scenario: Scenario, name: str, values: Iterable[object]) -> list[Value]:
    key, chosen = tuning.resolve(name, scenario.species)
    declaration = (scenario.species[0] if chosen else scenario.settings).declared()[key]
    checked = (
        [declaration.check(each) for each in values] if np.iterable(values) and not isinstance(values, str) else []
    )
    if not checked:
        raise InputError(f"{name} needs a list of one or more values to try, not {brief(values)}.")
    return checked


def run_trials(
    trials: Sequence[Trial],
    submit: Callable[[Trial], Future[Row]],
    rows: dict[int, Row],
    after_each: Callable[[], object] = lambda: None,
) -> None:
    """Put each trial's row in `rows`, by its place. If this is cut short, `rows` still gets all that were finished."""
    places: dict[Future[Row], int] = {}
    finished: queue.SimpleQueue[Future[Row]] = queue.SimpleQueue()
    try:
        for place, trial in enumerate(trials):
            future = submit(trial)
            places[future] = place
            future.add_done_callback(finished.put)
        while len(rows) < len(trials):
            with contextlib.suppress(queue.Empty):
                future = finished.get(timeout=0.1)  # on Windows, Ctrl+C is only noticed between waits
                rows[places[future]] = future.result()
                after_each()
    finally:
        for future, place in places.items():
            if future.done() and not future.cancelled() and not future.exception():
                rows[place] = future.result()


def sweep(
    what: PathLike,
    vary: Mapping[str, Iterable[object]],
    seeds: int = 1,
    ticks: int = 600,
    executor: Executor | None = None,
    **settings: object,
) -> list[Row]:
    """Run a scenario, or a save's build, for every combination of the values in `vary`, with `seeds` seeds from 0.

    Returns a row for each run, in that order. Runs go to the `executor`, or without one are made here in turn.
    """
    trials = plan(scenario_of(what).tuned(settings), vary, seeds, ticks)
    if executor is None:
        return [trial.run() for trial in trials]
    if not callable(getattr(executor, "submit", None)):
        raise InputError(f"executor must be a concurrent.futures.Executor, not {brief(executor)}.")
    accelerator.prepare()  # once here, rather than in every worker at the same time
    rows: dict[int, Row] = {}
    with contextlib.ExitStack() as leaving:

        def submit(trial: Trial) -> Future[Row]:
            future = executor.submit(Trial.run, trial)
            leaving.callback(future.cancel)  # the executor is the user's, and must not be left with unwanted work
            return future

        run_trials(trials, submit, rows)
    return [rows[place] for place in range(len(trials))]
