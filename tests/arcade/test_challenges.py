"""Every level can be won, cannot be won by waiting, and holds the player to its budget."""

import dataclasses
import itertools
import tomllib

import pytest

from game.arcade.bots.builds import build_of
from game.arcade.bots.solvers import verdict_of
from game.arcade.budget import PlaceBudget, SpawnBudget, TuneBudget
from game.arcade.challenge import players_build, referee_in
from game.cli import solve
from game.sim.base.errors import InputError
from game.sim.base.rules_version import RULES_VERSION
from game.sim.editing.commands import EraseBoids, Move, Place, Remove, Set, Spawn, TakeControl
from game.sim.entities import Drain, Emitter, Vortex
from game.sim.model.species import Species
from game.sim.model.world_settings import WorldSettings
from game.storage.assets import asset
from game.storage.toml import challenges

LEVELS = {each.name: each for each in challenges.built_in()}
CHAPTERS = [[*levels] for _, levels in itertools.groupby(LEVELS.values(), lambda each: each.chapter)]
UNDER_OLDER_RULES = [name for name, each in LEVELS.items() if each.solution and each.solution.rules < RULES_VERSION]
SECOND_ACT = {each.name: each for chapter in CHAPTERS[4:] for each in chapter}


@pytest.fixture(params=LEVELS)
def level(request):
    return LEVELS[request.param]


def test_there_are_six_chapters_of_six_and_the_first_twelve_keep_their_names():
    first = "round-up first-flight bank-shot the-hunt sheepdog ring-road trick-shot less-haste slingshot peacekeeper"
    assert {*first.split(), "dogfight", "underdog"} < set(LEVELS) and not challenges.built_in_folder().problems
    assert [len(chapter) for chapter in CHAPTERS] == [6] * 6


def test_no_drain_is_cut_off_by_the_edge_of_its_level():
    drains = [(level, each) for level in LEVELS.values() for each in level.begin().state.family(Drain).values()]
    assert drains
    for level, drain in drains:
        gaps = [min(along, extent - along) for along, extent in zip(drain.position, level.scenario.size, strict=True)]
        assert min(gaps) >= drain.radius, level.name


@pytest.mark.slow
def test_the_counter_of_the_bucket_brigade_rises_as_the_fires_go_out():
    level = LEVELS["bucket-brigade"]
    run = level.built_with(build_of(level))
    assert verdict_of(run).stars == 3
    shown = []
    for tick in (run.tick // 8, run.tick // 2, run.tick - 5):
        run.seek(tick)
        shown.append(referee_in(run.state).progress.done)
    assert 0 < shown[0] < shown[1] < shown[2] < 100


def levels_with_slow(names):
    """Every level as a parameter. Those that are named, and the second act, take long to play to their end."""
    marks = dict.fromkeys([*names.split(), *SECOND_ACT], pytest.mark.slow)
    return [pytest.param(level, id=name, marks=marks.get(name, ())) for name, level in LEVELS.items()]


@pytest.mark.parametrize("level", levels_with_slow("mother-goose the-refuge peacekeeper underdog"))
def test_the_recorded_solution_earns_three_stars(level):
    """If a change to the rules breaks this, record the solutions anew with `python -m game.cli.solve`."""
    assert verdict_of(level.solution.cue(level.begin)).stars == 3


@pytest.mark.slow
@pytest.mark.parametrize("level", UNDER_OLDER_RULES, indirect=True)
def test_the_same_moves_earn_three_stars_under_the_newest_rules(level):
    """A solution replays under the rules that it was recorded with, but a player's attempt runs under the newest."""
    assert verdict_of(dataclasses.replace(level.solution, rules=RULES_VERSION).cue(level.begin)).stars == 3


@pytest.mark.parametrize(
    "level",
    levels_with_slow(
        "round-up first-flight the-hunt sheepdog ring-road short-cut mother-goose less-haste dogfight underdog"
    ),
)
def test_doing_nothing_loses(level):
    verdict = verdict_of(level.begin())
    assert verdict.stars == 0 and verdict.reason


def solution_of(level):
    return players_build(level.solution.cue(level.begin))


@pytest.mark.parametrize("level", SECOND_ACT, indirect=True)
def test_a_puzzle_of_the_second_act_takes_several_tools_and_four_to_seven_parts(level):
    assert level.goal.by_parts and len({tool.kind for tool in level.tools}) >= 2
    assert 4 <= len(solution_of(level)) == level.thresholds[-1] <= 7
    assert solution_of(level) == players_build(level.built_with(build_of(level)))


@pytest.mark.slow
@pytest.mark.parametrize("level", SECOND_ACT, indirect=True)
def test_the_solution_less_any_one_part_loses(level):
    for build in dict.fromkeys(solution_of(level).less_one_part()):
        assert not verdict_of(level.built_with(build)).stars, build


def too_much_of(tool, middle):
    """Commands that use an allowed tool beyond its size."""
    if isinstance(tool, PlaceBudget):
        largest = tool.template.moved_to(middle)
        for name in {"radius", "strength", "rate", "limit", "turn"} & largest.declared().keys():
            declared = largest.declared()[name]
            doubled = min(max(2 * getattr(largest, name), declared.low), declared.high)
            if doubled != getattr(largest, name):
                yield Place(largest.changed({name: doubled}))
        if hasattr(tool, "length"):
            yield Place(tool.template.stretched((1.1, 1.1)).moved_to(middle))
    elif isinstance(tool, SpawnBudget):
        yield Spawn("red", middle, tool.size + 1, 0.05)
    elif isinstance(tool, TuneBudget):
        yield Set(tool.name, 1.1 * tool.high)


def test_a_tool_outside_the_budget_is_refused(level):
    simulation = level.begin()
    middle, before = tuple(extent / 2 for extent in simulation.state.size), simulation.state_hash()
    foreign = [
        Place(Vortex(middle, 50)),
        Place(Emitter(middle)),
        EraseBoids(middle, 9),
        Set("wind", 1.0),
        TakeControl(1),
    ]
    fixtures = [command for id in simulation.state.entities for command in (Remove(id), Move(id, middle))]
    for command in [*foreign, *fixtures, *(each for tool in level.tools for each in too_much_of(tool, middle))]:
        with pytest.raises(InputError, match=r"budget|part of the challenge"):
            simulation.do(command)
    assert simulation.state_hash() == before and not simulation.timeline.log


@pytest.mark.parametrize("name", ["bank-shot", "wormhole", "smokescreen", "chain-reaction", "peacekeeper"])
def test_a_budget_runs_out_and_only_what_was_placed_can_be_taken_back(name):
    simulation, (tool,) = LEVELS[name].begin(), LEVELS[name].tools
    use = next(command for _, command in LEVELS[name].solution.moves)
    for _ in range(tool.count):
        simulation.do(use)
    with pytest.raises(InputError, match="used up"):
        simulation.do(use)
    if isinstance(tool, PlaceBudget):
        simulation.do(Remove(simulation.state.next_entity - 1))
    assert referee_in(simulation.state).left(simulation.state, tool) == isinstance(tool, PlaceBudget)


@pytest.mark.parametrize(
    "path", [*sorted(asset("challenges").glob("*.toml")), asset("score_attack.toml")], ids=lambda path: path.stem
)
def test_a_level_lists_no_setting_that_is_at_its_default(path):
    """A released default never changes. The solutions' start hashes would show it if one did."""
    file = tomllib.loads(path.read_text(encoding="utf-8"))
    for table, kind in ((file["world"], WorldSettings), (file["species"].get("all", {}), Species)):
        assert not [name for name, value in table.items() if name != "boids" and value == kind.declared()[name].default]


def test_a_rewind_takes_the_verdict_and_the_budget_back():
    level = LEVELS["bank-shot"]
    simulation = level.solution.cue(level.begin)
    verdict_of(simulation)
    simulation.seek(0)
    referee = referee_in(simulation.state)
    assert (referee.verdict, referee.progress.done, referee.left(simulation.state, level.tools[0])) == (None, 0, 2)


def test_one_command_records_a_solution_again(tmp_path, monkeypatch):
    text, copy = asset("challenges", "01-round-up.toml").read_text(), tmp_path / "01-round-up.toml"
    copy.write_text(text.partition("[solution]")[0])
    monkeypatch.setattr(solve, "asset", lambda folder: tmp_path)
    assert (solve.main(["round-up"]), solve.main(["no-such-level"])) == (0, 2)
    assert challenges.load(copy) == LEVELS["round-up"]


def test_a_replay_of_another_start_is_refused():
    level = LEVELS["round-up"]
    with pytest.raises(InputError, match="no longer be replayed"):
        level.solution.cue(dataclasses.replace(level, seed=2).begin)
