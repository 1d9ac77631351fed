"""Parameter sweeps: runs a scenario for every combination of some settings and seeds, and measures each run.

`experiment_on` gathers what all the runs share, `plan` makes a `Trial` for each run, and `Trial.run` gives one row of
results. `sweep` does all three.
"""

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
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from game.api.arguments import checked_rules
from game.api.progress import bar
from game.api.world import World
from game.sim.analysis import measures
from game.sim.analysis.figures import DIGITS, figures
from game.sim.analysis.history import first_extinction
from game.sim.base.errors import InputError, brief
from game.sim.base.rng import check_seed
from game.sim.base.settings import Setting, Value
from game.sim.base.units import TICKS_PER_SECOND
from game.sim.boids.custom.names import names_for
from game.sim.boids.custom.settings import settings_of
from game.sim.boids.rules import Rule
from game.sim.editing import tuning
from game.sim.model.state import State
from game.sim.scenario import SMALLEST_EXTENT, Scenario
from game.sim.simulation import Simulation
from game.storage import worlds
from game.storage.flock import saves
from game.storage.paths import PathLike
from game.storage.rule_files import RuleCode
from game.storage.toml import scenarios

MAX_RUNS = 100_000
SAMPLES_PER_RUN = 50  # moments in the second half of a run over which polarisation and rotation are averaged
SEED_COUNT = Setting("seeds", 1, "How many seeds to run, counting from 0.", 1, MAX_RUNS)

ResultRow = dict[str, Value | None]
MeasureFunction = Callable[[World], object]


@dataclass(frozen=True)
class Experiment:
    """What all the runs of a sweep share."""

    scenario: Scenario
    rules: tuple[Rule | RuleCode, ...] = ()
    rule_values: dict[str, object] = field(default_factory=dict)  # the rules' weights and settings, by name
    measure: MeasureFunction | None = None
    settings: dict[str, object] = field(default_factory=dict)  # those that the user set for all the runs

    def start(self, seed: int, values: Mapping[str, object]) -> Simulation:
        """Start one run. It gets its own copy of the rules, so that no run can affect another."""
        fixed = {name: value for name, value in self.rule_values.items() if name not in values}
        return worlds.start(self.scenario, seed, {**fixed, **values}, _new_instances(self.rules))


@dataclass(frozen=True)
class Trial:
    """One run of a sweep. It can be pickled, and so go to another process or another computer."""

    experiment: Experiment
    values: dict[str, Value]  # of the varied settings, in the order of their columns
    changes: dict[str, object]  # what the run sets, in order: the `values`, and the fixed settings that win over them
    seed: int
    ticks: int

    def run(self) -> ResultRow:
        """Run the trial and return its row of results.

        The order of the columns is public, so add a new column after the existing ones. The user's own come last.
        """
        world = World(self.experiment.start(self.seed, self.changes))
        varied = {name: _as_run(world.simulation.state, name, value) for name, value in self.values.items()}
        world.simulation.timeline.spacing = self.ticks + 1  # a trial is never rewound, so it needs no keyframes
        samples = []
        for tick in sorted({self.ticks - k * self.ticks // (2 * SAMPLES_PER_RUN) for k in range(SAMPLES_PER_RUN)}):
            world.step(tick - world.tick)
            samples.append(_order_parameters(world.simulation.state))
        means = {name: round(statistics.fmean(each[name] for each in samples), DIGITS) for name in samples[0]}
        state = world.simulation.state
        counts = world.recorded.counts(world.simulation)
        row: ResultRow = {**varied, "seed": self.seed, **figures(state, taken={*self.values, "first_extinction"})}
        row |= {name: means[name] for name in ("mean_polarisation", "mean_rotation")}
        row |= {"hash": world.state_hash(), "first_extinction": first_extinction(counts)}
        for k, (name, column) in enumerate(counts.items()):
            row[f"{name}.mean_count"] = round(float(column[(self.ticks + 1) // 2 :].mean()), DIGITS)
            row |= {key: means[key] for key in (f"{name}.mean_polarisation", f"{name}.mean_rotation")}
            row[f"{name}.flocks"] = measures.flock_count(measures.of_species(state, k))
        history = world.history() if state.records else {}
        for name in state.records:
            row[name.replace(".", ".mean_")] = _mean_of_known(history[name][(self.ticks + 1) // 2 :])
        return row | (_user_columns(self.experiment.measure, world, row) if self.experiment.measure else {})


def _mean_of_known(values: NDArray[np.float64]) -> float | None:
    known = values[~np.isnan(values)]
    return float(known.mean()) if len(known) else None


def _as_run(state: State, name: str, value: Value) -> Value:
    """The value that a world really uses for a setting. Most are used as they are, but a few are rounded or limited."""
    target = _target_of(state, name)
    if target.setting in ("width", "height", "depth") and value:
        return max(float(value), SMALLEST_EXTENT)
    if target.setting == "recovery":
        return state.recovery_ticks / TICKS_PER_SECOND
    if target.setting == "min_speed":
        reached = state.species if target.species is None else [state.species[target.species]]
        return min(float(value), max(min(each.min_speed, each.max_speed) for each in reached))
    return value


def _order_parameters(state: State) -> dict[str, float]:
    """The polarisation and rotation of all the boids and of each species, keyed by the column that holds their mean."""
    groups = {"": state} | {f"{each.name}.": measures.of_species(state, k) for k, each in enumerate(state.species)}
    kinds = {"mean_polarisation": measures.polarisation, "mean_rotation": measures.rotation}
    return {prefix + name: measure(group) for prefix, group in groups.items() for name, measure in kinds.items()}


def _user_columns(measure: MeasureFunction, world: World, taken: ResultRow) -> ResultRow:
    """Call the user's `measure`, and return its columns. A single value gets a column named after the function."""
    result = measure(world)
    own_name = getattr(measure, "__name__", "")
    given = result if isinstance(result, Mapping) else {own_name if own_name.isidentifier() else "measure": result}
    row: ResultRow = {}
    for name, value in given.items():
        if name in taken:
            raise InputError(f"A sweep has a column {brief(name)} already. Give your measure another name.")
        plain = value.item() if isinstance(value, np.generic) else value
        if not isinstance(plain, int | float | str | None):
            raise InputError(f"A measure must return a number, or a dict of numbers by name, not {brief(result)}.")
        row[str(name)] = plain
    return row


def _new_instances(rules: Iterable[Rule | RuleCode]) -> list[Rule]:
    """Rules that share no state with these: each file is run again, and each instance is copied."""
    return [rule for each in rules for rule in (each.rules() if isinstance(each, RuleCode) else [copy.deepcopy(each)])]


def experiment_on(
    what: PathLike,
    settings: Mapping[str, object],
    rules: Sequence[Rule | RuleCode] = (),
    measure: MeasureFunction | None = None,
) -> Experiment:
    """An experiment on a built-in scenario, a scenario file or a save's build, with `settings` changed."""
    path = scenarios.locate(what)
    instances = _new_instances(rules)
    saved = {}
    if saves.is_save(path):
        simulation = worlds.open_world(path, rules=instances).simulation
        scenario = simulation.without_future().build()
        saved = _rule_values(simulation, instances)
    else:
        scenario = scenarios.load(path)
    own, others = worlds.split_values(scenario, settings, instances)
    kept = {name: value for name, value in saved.items() if name not in others}
    return Experiment(scenario.tuned(own), tuple(rules), kept | others, measure, dict(settings))


def _rule_values(simulation: Simulation, rules: Sequence[Rule]) -> dict[str, object]:
    """The weights and settings that a save has for these rules, under the names that they get in a new world."""
    state = simulation.state
    saved_names = {id(rule): name for name, rule in simulation.rules.items()}
    values: dict[str, object] = {}
    for name, rule in zip(names_for(rules), rules, strict=True):
        old = saved_names[id(rule)]
        weights = state.custom_weights.get(old, [0.0] * len(state.species))  # 0 if the rule was removed
        values |= {f"{each.name}.{name}": weight for each, weight in zip(state.species, weights, strict=True)}
        for key, declared in settings_of(rule).items():
            value = declared.with_value(state.rule_settings.get(f"{old}.{key}", declared).value).value
            values[f"{name}.{key}"] = declared.typed(value)
    return values


def plan(
    experiment: Experiment, vary: Mapping[str, Iterable[object]], seeds: int | Iterable[int], ticks: int
) -> list[Trial]:
    """A trial for every combination of the values and every seed. Bad input is refused before any trial runs."""
    if not isinstance(vary, Mapping):
        raise InputError(f"vary must map settings to lists of values, such as {{'wander': [0, 1]}}, not {brief(vary)}.")
    chosen_seeds = _checked_seeds(seeds)
    tick_count = worlds.check_ticks(ticks)
    # A world without boids is quick to make, and has all the settings that the values are checked against.
    empty = Scenario("", experiment.scenario.species, layers=experiment.scenario.layers).tuned({"boids": 0})
    rehearsal = dataclasses.replace(experiment, scenario=empty, measure=None)
    state = rehearsal.start(0, {}).state
    choices = {name: _checked_values(state, name, values) for name, values in vary.items()}
    _check_headings(vary, rehearsal, state)
    winners = _winners(state, list(vary), experiment.settings)
    runs = len(chosen_seeds) * math.prod(map(len, choices.values()))
    if runs > MAX_RUNS:
        raise InputError(f"That makes {runs:,} runs, and a sweep has at most {MAX_RUNS:,}.")
    trials = []
    for combination in itertools.product(*choices.values()):
        values = dict(zip(choices, combination, strict=True))
        given = experiment.settings | values
        changes: dict[str, object] = {name: value for name, value in values.items() if name not in winners}
        changes |= {name: given[name] for name in winners}
        trials += [Trial(experiment, values, changes, seed, tick_count) for seed in chosen_seeds]
    return trials


def _checked_seeds(seeds: int | Iterable[int]) -> Sequence[int]:
    if isinstance(seeds, str) or not isinstance(seeds, Iterable):
        return range(int(SEED_COUNT.check(seeds)))
    chosen = [check_seed(each) for each in itertools.islice(seeds, MAX_RUNS + 1)]
    if not chosen or len(set(chosen)) < len(chosen):
        raise InputError(f"seeds must be a count, or a list of different seeds such as [3, 7], not {brief(chosen)}.")
    return chosen


class _Target(NamedTuple):
    """What a name changes. It is the same however the name is spelt."""

    setting: str
    species: int | None  # None unless the name picks out one species


def _target_of(state: State, name: str) -> _Target:
    if (plain := name.strip().lower()) in state.rule_settings or tuning.of_a_layer(name, state.layers):
        return _Target(plain, None)
    setting, species = tuning.resolve(name, state.species, list(state.custom_weights))
    return _Target(setting, species[0] if "." in name else None)


def _winners(state: State, varied: Sequence[str], fixed: Iterable[str]) -> list[str]:
    """The names, such as `red.wander`, that are more specific than a varied one, such as `wander`.

    A run sets these last, so that they win. A varied setting that would then change nothing is refused.
    """
    columns: dict[_Target, str] = {}
    for name in varied:
        target = _target_of(state, name)
        if target in columns:
            raise InputError(f"{brief(columns[target])} and {brief(name)} are one setting. Vary it only once.")
        columns[target] = name
    names = {_target_of(state, name): name for name in fixed} | columns  # a varied value replaces a fixed one
    winners: list[str] = []
    for general, name in columns.items():
        if general.species is None:
            specific = [names[each] for each in names if each.setting == general.setting and each != general]
            if len(specific) == len(state.species):
                others = ", ".join(specific)
                raise InputError(f"Varying {brief(name)} would change nothing: every species has its own ({others}).")
            winners += specific
    return winners


def _check_headings(varied: Iterable[str], rehearsal: Experiment, state: State) -> None:
    """Refuse to vary a user's rule whose name is also that of a result, because they would share one column."""
    of_rules = [name for name in varied if _target_of(state, name).setting in state.custom_weights]
    if of_rules:
        results = Trial(rehearsal, {}, {}, seed=0, ticks=0).run().keys() - state.counts().keys()
        for name in of_rules:
            if name in results:
                raise InputError(f"A sweep has a column {brief(name)} already. Give your rule another name.")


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
    submit: Callable[[Trial], Future[ResultRow]],
    rows: dict[int, ResultRow],
    after_each: Callable[[], object] = lambda: None,
) -> None:
    """Submit every trial, and put each result in `rows` under the trial's index.

    If an error or Ctrl+C interrupts this, `rows` still gets the results of all the trials that had finished.
    """
    places: dict[Future[ResultRow], int] = {}
    finished: queue.SimpleQueue[Future[ResultRow]] = queue.SimpleQueue()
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
    seeds: int | Iterable[int] = 1,
    ticks: int = 600,
    executor: Executor | None = None,
    rules: Iterable[Rule] = (),
    measure: MeasureFunction | None = None,
    progress: bool = False,
    **settings: object,
) -> list[ResultRow]:
    """Run a scenario, or a save's build, for every combination of the values in `vary`, and for every seed.

    `seeds` is a list of seeds, or a count of seeds from 0. Returns a dict of results for each run, in that order. The
    runs go to the `executor`. Without one, they run in this process, one after another.

    Each run gets a copy of the `rules`, at weight 1. `measure(world)` is called at the end
    of each run, and returns a number or a dict of numbers, which become extra columns. A setting of one
    species, such as `red.wander`, wins over a varied setting of all the species, such as `wander`.

    In Vicsek's model, a flock lines up when the noise is low and stays disordered when it is high:

    >>> import game
    >>> rows = game.sweep("vicsek", {"wander": [0.5, 6]}, ticks=200, boids=100)
    >>> [(row["wander"], row["polarisation"] > 0.5) for row in rows]
    [(0.5, True), (6.0, False)]

    A measure of your own gets a column that is named after the function:

    >>> def population(world):
    ...     return len(world.boids)
    >>> rows = game.sweep("arena", {"boids": [30, 60]}, seeds=2, ticks=1, measure=population)
    >>> [(row["seed"], row["population"]) for row in rows]
    [(0, 30), (1, 30), (0, 60), (1, 60)]
    """
    if isinstance(what, World):
        raise InputError(
            "A sweep makes a new world for each run, so it takes a built-in name or a file, and not a World. "
            'Write world.save("start.flock"), and sweep "start.flock", with any rules=[...] that the world has.'
        )
    if measure is not None and not callable(measure):
        raise InputError(f"measure must be a function that takes a world, not {brief(measure)}.")
    if executor is not None and not callable(getattr(executor, "submit", None)):
        raise InputError(f"executor must be a concurrent.futures.Executor, not {brief(executor)}.")
    trials = plan(experiment_on(what, settings, checked_rules(rules), measure), vary, seeds, ticks)
    rows: dict[int, ResultRow] = {}
    with bar(len(trials), "run", progress) as show, contextlib.ExitStack() as cleanup:

        def submit(trial: Trial) -> Future[ResultRow]:
            assert executor is not None
            future = executor.submit(Trial.run, trial)
            cleanup.callback(future.cancel)  # leave no unwanted work in the user's executor
            return future

        if executor is None:
            for place, trial in enumerate(trials):
                rows[place] = trial.run()
                show(len(rows))
        else:
            run_trials(trials, submit, rows, after_each=lambda: show(len(rows)))
    return [rows[place] for place in range(len(trials))]
