"""Sweeps a scenario over settings and seeds."""

import contextlib
import copy
import dataclasses
import itertools
import math
import queue
import statistics
from collections.abc import Callable, Iterable, Mapping, Sequence
from concurrent.futures import Executor, Future
from dataclasses import dataclass, field

import numpy as np

from game.api.arguments import checked_rules
from game.api.progress import bar
from game.api.world import World
from game.compute import accelerator
from game.sim.analysis import measures
from game.sim.analysis.figures import DIGITS, figures
from game.sim.analysis.history import first_extinction
from game.sim.base.errors import InputError, brief
from game.sim.base.settings import Setting, Value
from game.sim.boids import custom_rules
from game.sim.boids.rules import Rule
from game.sim.editing import tuning
from game.sim.model.state import State
from game.sim.scenario import Scenario
from game.sim.simulation import Simulation
from game.storage import worlds
from game.storage.flock import saves
from game.storage.paths import PathLike
from game.storage.rule_files import RuleCode
from game.storage.toml import scenarios

MAX_RUNS = 100_000
SAMPLES = 50  # moments in the second half of a run over which polarisation and rotation are averaged
SEEDS = Setting("seeds", 1, "How many seeds to run, counting from 0.", 1, MAX_RUNS)

Row = dict[str, Value | None]
Measure = Callable[[World], object]


@dataclass(frozen=True)
class Experiment:
    """What all the runs of a sweep share."""

    scenario: Scenario
    rules: tuple[Rule | RuleCode, ...] = ()
    rule_values: dict[str, object] = field(default_factory=dict)  # their weights and settings
    measure: Measure | None = None

    def start(self, seed: int, values: Mapping[str, object]) -> Simulation:
        """With its own copy of the rules, so that no run can affect another."""
        fixed = {name: value for name, value in self.rule_values.items() if name not in values}
        return worlds.start(self.scenario, seed, {**fixed, **values}, _fresh(self.rules))


@dataclass(frozen=True)
class Trial:
    """One run of a sweep. It can be pickled, and so go to another process or another computer."""

    experiment: Experiment
    values: dict[str, Value]
    seed: int
    ticks: int

    def run(self) -> Row:
        """Its row. A new column goes after the older ones, and the user's own come last."""
        world = World(self.experiment.start(self.seed, self.values))
        world.simulation.timeline.spacing = self.ticks + 1  # it is not meant to be rewound, so it needs no keyframes
        samples = []
        for tick in sorted({self.ticks - k * self.ticks // (2 * SAMPLES) for k in range(SAMPLES)}):
            world.step(tick - world.tick)
            samples.append(_order(world.simulation.state))
        means = {name: round(statistics.fmean(each[name] for each in samples), DIGITS) for name in samples[0]}
        state, counts = world.simulation.state, world.recorded.counts(world.simulation)
        row: Row = {**self.values, "seed": self.seed, **figures(state, taken={*self.values, "first_extinction"})}
        row |= {name: means[name] for name in ("mean_polarisation", "mean_rotation")}
        row |= {"hash": world.state_hash(), "first_extinction": first_extinction(counts)}
        for k, (name, column) in enumerate(counts.items()):
            row[f"{name}.mean_count"] = round(float(column[(self.ticks + 1) // 2 :].mean()), DIGITS)
            row |= {key: means[key] for key in (f"{name}.mean_polarisation", f"{name}.mean_rotation")}
            row[f"{name}.flocks"] = measures.flock_count(measures.of_species(state, k))
        return row | (_measured(self.experiment.measure, world, row) if self.experiment.measure else {})


def _order(state: State) -> dict[str, float]:
    """The polarisation and the rotation of all the boids and of each species, by the column of their mean."""
    groups = {"": state} | {f"{each.name}.": measures.of_species(state, k) for k, each in enumerate(state.species)}
    kinds = {"mean_polarisation": measures.polarisation, "mean_rotation": measures.rotation}
    return {prefix + name: measure(group) for prefix, group in groups.items() for name, measure in kinds.items()}


def _measured(measure: Measure, world: World, taken: Row) -> Row:
    """A lone value is named after the function."""
    result, own_name = measure(world), getattr(measure, "__name__", "")
    given = result if isinstance(result, Mapping) else {own_name if own_name.isidentifier() else "measure": result}
    row: Row = {}
    for name, value in given.items():
        if name in taken:
            raise InputError(f"A sweep has a column {brief(name)} already. Give your measure another name.")
        plain = value.item() if isinstance(value, np.generic) else value
        if not isinstance(plain, int | float | str | None):
            raise InputError(f"A measure must return a number, or a dict of numbers by name, not {brief(result)}.")
        row[str(name)] = plain
    return row


def _fresh(rules: Iterable[Rule | RuleCode]) -> list[Rule]:
    return [rule for each in rules for rule in (each.rules() if isinstance(each, RuleCode) else [copy.deepcopy(each)])]


def experiment_on(
    what: PathLike,
    settings: Mapping[str, object],
    rules: Sequence[Rule | RuleCode] = (),
    measure: Measure | None = None,
) -> Experiment:
    """On a built-in scenario, the one in a file, or the build of a save, with these settings changed."""
    path, made, saved = scenarios.locate(what), _fresh(rules), {}
    if saves.is_save(path):
        simulation = worlds.open_world(path, rules=made).simulation
        scenario, saved = simulation.build(), _rule_values(simulation, made)
    else:
        scenario = scenarios.load(path)
    own, others = worlds.split_values(scenario, settings, made)
    kept = {name: value for name, value in saved.items() if name not in others}
    return Experiment(scenario.tuned(own), tuple(rules), kept | others, measure)


def _rule_values(simulation: Simulation, rules: Sequence[Rule]) -> dict[str, object]:
    """The weights and settings that a save has for these rules, under the names that they get in a new world."""
    state, saved_names = simulation.state, {id(rule): name for name, rule in simulation.rules.items()}
    values: dict[str, object] = {}
    for name, rule in zip(custom_rules.names_for(rules), rules, strict=True):
        old = saved_names[id(rule)]
        weights = state.custom_weights.get(old, [0.0] * len(state.species))  # or it has been removed
        values |= {f"{each.name}.{name}": weight for each, weight in zip(state.species, weights, strict=True)}
        for key, declared in custom_rules.settings_of(rule).items():
            value = declared.with_value(state.rule_settings.get(f"{old}.{key}", declared).value).value
            values[f"{name}.{key}"] = declared.typed(value)
    return values


def plan(experiment: Experiment, vary: Mapping[str, Iterable[object]], seeds: int, ticks: int) -> list[Trial]:
    """Every combination of the values with every seed. Anything wrong is refused now, before any of them runs."""
    if not isinstance(vary, Mapping):
        raise InputError(f"vary must map settings to lists of values, such as {{'wander': [0, 1]}}, not {brief(vary)}.")
    seed_count, tick_count = int(SEEDS.check(seeds)), worlds.check_ticks(ticks)
    bare = dataclasses.replace(experiment, scenario=Scenario("", experiment.scenario.species).tuned({"boids": 0}))
    state = bare.start(0, {}).state  # it has all the names, and is made at once
    choices = {name: _checked_values(state, name, values) for name, values in vary.items()}
    runs = seed_count * math.prod(map(len, choices.values()))
    if runs > MAX_RUNS:
        raise InputError(f"That makes {runs:,} runs, and a sweep has at most {MAX_RUNS:,}.")
    combinations = (dict(zip(choices, values, strict=True)) for values in itertools.product(*choices.values()))
    return [Trial(experiment, values, seed, tick_count) for values in combinations for seed in range(seed_count)]


def _checked_values(state: State, name: str, values: Iterable[object]) -> list[Value]:
    declaration = tuning.declaration_of(state, name)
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
    rules: Iterable[Rule] = (),
    measure: Measure | None = None,
    progress: bool = False,
    **settings: object,
) -> list[Row]:
    """Run a scenario, or a save's build, for every combination of the values in `vary`, with `seeds` seeds from 0.

    Returns a row for each run, in that order. Runs go to the `executor`, or without one are made here in turn. Each
    gets a copy of the `rules`, at weight 1. `measure(world)` is called at its end, for a number or a dict of them.
    """
    if measure is not None and not callable(measure):
        raise InputError(f"measure must be a function that takes a world, not {brief(measure)}.")
    if executor is not None and not callable(getattr(executor, "submit", None)):
        raise InputError(f"executor must be a concurrent.futures.Executor, not {brief(executor)}.")
    trials = plan(experiment_on(what, settings, checked_rules(rules), measure), vary, seeds, ticks)
    accelerator.prepare()  # once here, rather than in every worker at the same time
    rows: dict[int, Row] = {}
    with bar(len(trials), "run", progress) as show, contextlib.ExitStack() as leaving:

        def submit(trial: Trial) -> Future[Row]:
            assert executor is not None
            future = executor.submit(Trial.run, trial)
            leaving.callback(future.cancel)  # the executor is the user's, and must not be left with unwanted work
            return future

        if executor is None:
            for place, trial in enumerate(trials):
                rows[place] = trial.run()
                show(len(rows))
        else:
            run_trials(trials, submit, rows, after_each=lambda: show(len(rows)))
    return [rows[place] for place in range(len(trials))]
