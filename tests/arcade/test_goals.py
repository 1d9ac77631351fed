"""What the goals count, and the ways of cheating them that are closed."""

import cmath
import dataclasses
import math
import random

import numpy as np
import pytest

from benchmarks.levels import flown_late, slipped
from game.arcade.bots.builds import build_of
from game.arcade.bots.solvers import attempt, gamekeeper, guide, verdict_of
from game.arcade.challenge import players_build, referee_in
from game.arcade.forecast import forecasting
from game.arcade.goal import GOALS
from game.arcade.players_build import PlayersBuild
from game.sim.base.errors import InputError
from game.sim.editing.commands import Move, Place, Remove, Replace
from game.storage.toml import challenges

LEVELS = {each.name: each for each in challenges.built_in()}
CUP = """
world = {{ boids = 0, width = 1.0, height = 1.0, edges = "field", gravity = 0.0 }}
goal = {{ kind = "fill", count = 1000, radius = 0.2, stars = [9, 6, 3] }}
places = [{{ position = [0.5, 0.5] }}]
walls = [{{ start = [0.4, 0.6], end = [0.6, 0.6] }}]
emitters = [{emitters}]
"""


def filled_by(*emitters):
    listed = ", ".join(f"{{ radius = 0.0, cone = 0.0, speed = 0.1, {each} }}" for each in emitters)
    simulation = challenges.from_text(CUP.format(emitters=listed)).begin()
    simulation.step(30)
    return referee_in(simulation.state).progress.done


@pytest.mark.parametrize("kind", GOALS)
def test_measuring_a_goal_changes_nothing(kind):
    """The goal has not acted on this world: particles lie in the cup, and no bug faces the next."""
    simulation = challenges.from_text("""
        world = { boids = 20, width = 1.0, height = 1.0 }
        goal = { kind = "survive", stars = [1, 2, 3] }
        tools = [{ kind = "fly" }]
        emitters = [{ position = [0.5, 0.5] }]
        parts = [{ kind = "relay", position = [0.5, 0.5], id = 0 }]
    """).begin()
    goal = GOALS[kind](simulation.state.species[0].name, places=((0.5, 0.5), (0.5, 0.5)))
    if "radius" in goal.declared():
        goal = goal.changed({"radius": 1.0})
    for _ in range(7):
        simulation.step()
        before = simulation.state_hash()
        goal.measure(simulation.state, referee_in(simulation.state).progress)  # the hash covers the progress too
        assert simulation.state_hash() == before
    assert simulation.state.particles.live.size


def test_water_behind_the_cups_wall_is_not_in_it():
    assert filled_by("position = [0.5, 0.65]") == 0
    assert filled_by("position = [0.5, 0.55]") == filled_by("position = [0.66, 0.61]") == pytest.approx(150, abs=1)


def test_embers_boil_water_away():
    embers = 'position = [0.5, 0.45], rate = 120, effect = "fear"'
    assert filled_by("position = [0.5, 0.55]", embers) == pytest.approx(150 - 60, abs=2)


def test_bugs_on_a_square_meet_in_its_middle_after_walking_one_side():
    corners = [0.5 + 0.5j + 0.4 * cmath.rect(1, k * math.pi / 2) for k in range(4)]
    flocks = ", ".join(f"{{ position = [{z.real:.2f}, {z.imag:.2f}], count = 1, spread = 0.0 }}" for z in corners)
    level = challenges.from_text(f"""
        world = {{ width = 1.0, height = 1.0, edges = "field" }}
        goal = {{ kind = "meet", radius = 0.02, stars = [9, 6, 3] }}
        places = [{{ position = [0.5, 0.5] }}]
        flocks = [{flocks}]
        species.bug = {{ cohesion = 0.0, alignment = 0.0, separation = 0.0, min_speed = 0.1, max_speed = 0.1 }}
    """)
    verdict = verdict_of(level.begin())
    assert verdict.stars and verdict.mark == pytest.approx(0.4 * math.sqrt(2) / 0.1, rel=0.02)


def test_helping_only_at_the_end_does_not_keep_the_peace():
    def idler(state, style):
        return gamekeeper(state, style) if state.tick >= 31 * 60 else None

    assert verdict_of(attempt(LEVELS["peacekeeper"], idler, 0.5)).stars < 2


def test_the_underdog_is_left_in_peace_for_the_first_ten_seconds():
    simulation = LEVELS["underdog"].begin()
    simulation.step(600)
    assert simulation.state.pilot.id == 0


def test_flying_straight_past_the_fog_loses_the_flock():
    assert verdict_of(attempt(LEVELS["fog-run"], guide(), 0.5)).reason == "Too many have been caught."


def test_a_building_puzzle_that_is_changed_as_it_runs_earns_nothing():
    level = LEVELS["bank-shot"]
    simulation = level.built_with(build_of(level))
    simulation.step(200)
    simulation.do(Remove(referee_in(simulation.state).fixed))
    simulation.step(100)
    referee = referee_in(simulation.state)
    assert (referee.progress.done, referee.verdict) == (level.goal.needed, None)


def test_each_spare_part_costs_a_star():
    level = LEVELS["bank-shot"]
    spare = level.tools[0].template.moved_to((1.4, 0.1))
    builds = [PlayersBuild((*build_of(level).parts, *[spare] * n)) for n in (1, 2)]
    assert [verdict_of(level.built_with(build)).stars for build in builds] == [2, 1]


def test_a_gate_cannot_be_turned_into_one_of_another_budget():
    level = LEVELS["sorting-office"]
    red, blue = build_of(level).parts
    simulation = level.built_with(PlayersBuild((red,)))
    with pytest.raises(InputError, match="another tool"):
        simulation.do(Replace(referee_in(simulation.state).fixed, blue))


def test_what_was_built_outlasts_a_rewind_but_a_held_force_does_not():
    level = LEVELS["round-up"]
    simulation, lure = level.begin(), level.tools[0].template
    simulation.step(5)
    simulation.do(Place(lure))
    simulation.do(Move(referee_in(simulation.state).fixed, (0.5, 0.5)))
    simulation.step(5)
    simulation.do(Remove(referee_in(simulation.state).fixed))
    simulation.do(Place(lure.moved_to((0.2, 0.2))))
    simulation.seek(0)
    assert players_build(simulation).parts == (lure.moved_to((0.2, 0.2)),)
    simulation.do(Place(dataclasses.replace(lure, held=True)))
    assert players_build(simulation) == PlayersBuild()


def test_the_forecast_is_the_parabola_of_the_throw():
    state = LEVELS["bank-shot"].begin().state
    *_, (path,) = forecasting(state, state.entities.values())
    x, y = np.array(path[:60]).T
    assert y == pytest.approx(0.16 + 0.6 / 2 * ((x - 0.24) / 0.25) ** 2, abs=1e-3)


def test_one_build_survives_a_slip_and_one_flight_a_late_hand():
    """`benchmarks/levels.py` tries every level ten times."""
    level = LEVELS["trick-shot"]
    assert verdict_of(level.built_with(slipped(level, random.Random(0)))).stars
    assert flown_late(LEVELS["fog-run"], 0.5).stars


def lost_by(goal, changes, ticks=1):
    """Why a level is lost, or "" if it is not. It starts with eggs only, and `changes` are keys of the egg."""
    simulation = challenges.from_text(f"""
        world = {{ boids = 20 }}
        goal = {{ {goal}, seconds = 1 }}
        places = [{{ position = [0.5, 0.5] }}]
        tools = [{{ kind = "lure" }}]
        layers.mud = {{}}
        species.egg = {{ {changes} }}
        species.grub = {{ share = 0, becomes = "moth", becomes_rate = 0.001 }}
        species.moth = {{ share = 0 }}
    """).begin()
    simulation.state.catches = 1  # a herd is given up only after a catch
    simulation.step(ticks)
    verdict = referee_in(simulation.state).verdict
    return verdict.reason if verdict else ""


SURVIVE = 'kind = "survive", stars = [1, 2, 3]'
HATCHES = 'becomes = "grub", becomes_rate = 0.001'


@pytest.mark.parametrize(
    "goal", [SURVIVE, *(f'kind = "{kind}", species = "moth", stars = [1, 1, 1]' for kind in ("grow", "herd", "lead"))]
)
def test_a_level_is_not_lost_while_others_can_become_the_missing_species(goal):
    assert lost_by(goal, HATCHES) == lost_by(goal, 'becomes_on = { mud = "grub" }') == ""
    reason = "Grub died out." if goal == SURVIVE else "None are left that could still reach the goal."
    assert lost_by(goal, 'becomes = "grub", becomes_rate = 0') == reason


def test_a_species_that_has_not_come_back_by_the_end_has_not_survived():
    assert lost_by(SURVIVE, HATCHES, ticks=60) == "Grub died out."


def test_a_flock_can_still_grow_while_others_can_become_its_prey():
    level = """
        world = {{ boids = 20 }}
        goal = {{ kind = "grow", species = "bird", count = 15, stars = [9, 6, 3] }}
        tools = [{{ kind = "lure" }}]
        species.bird = {{ hunts = ["grub"] }}
        species.egg = {{ becomes = "grub", becomes_rate = {} }}
        species.grub = {{ share = 0 }}
    """
    states = [challenges.from_text(level.format(rate)).begin().state for rate in (0.1, 0)]
    assert [referee_in(each).goal.failure_reason(each) for each in states] == ["", "There is nothing left to catch."]
