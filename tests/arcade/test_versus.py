"""The rules of a round and of a match of Versus."""

import numpy as np
import pytest

from benchmarks import versus as trials
from game.arcade.bots.versus import Bot
from game.arcade.replay import Replay
from game.arcade.versus import flocks, referee
from game.arcade.versus.match import Match
from game.arcade.versus.referee import Fling, round_in
from game.compute import accelerator
from game.sim.base.errors import InputError
from game.sim.editing.commands import Place, Steer
from game.sim.entities import Effect, Lure, Portal, Wall
from game.storage.toml import grounds

RED, BLUE, GREEN = range(3)
OPEN_PLACE = np.array([1.2, 0.2])  # on the first ground, far from every flock's start


def a_round():
    """On the first ground. Every touch is a catch."""
    simulation = referee.begin(grounds.built_in()[0].tuned({"catch_chance": 1}), seed=1)
    return simulation, simulation.state, round_in(simulation.state)


def put(state, rows, offset=(0, 0)):
    state.boids.position[rows] = OPEN_PLACE + offset


def plain_boid(state, seat):
    return flocks.followers_of(state, seat)[0]


def test_the_grounds_use_walls_fog_portals_and_doors():
    things = [thing for ground in grounds.built_in() for thing in ground.entities]
    assert len(grounds.built_in()) >= 4
    assert {bool(each.wired_from) for each in things if isinstance(each, Wall)} == {True, False}
    assert any(isinstance(each, Portal) for each in things)
    assert any(getattr(each, "effect", None) == Effect.COVER for each in things)


@pytest.mark.parametrize(("distance", "tick", "points"), [(0.05, 0, 1), (0.2, 0, 0), (0.05, referee.ROUND - 9, 2)])
def test_a_catch_scores_only_beside_the_pilot_and_double_in_the_finale(distance, tick, points):
    simulation, state, game = a_round()
    state.tick = tick
    put(state, [plain_boid(state, RED), plain_boid(state, BLUE)])
    put(state, flocks.row_of(state, RED), (distance, 0))
    simulation.step()
    assert state.catches == 1
    assert [each.score for each in game.sides] == [points, 0, 0]


def test_flung_boids_score_far_from_the_pilot():
    simulation, state, game = a_round()
    pilot = flocks.row_of(state, RED)
    prey = flocks.followers_of(state, BLUE)[:12]
    put(state, flocks.followers_of(state, RED)[: flocks.DARTS], (-0.2, 0))
    put(state, pilot, (-0.2, 0))
    put(state, prey, (0.1, 0))
    state.boids.direction[pilot] = 1, 0
    simulation.do(Fling(RED))
    simulation.do(Steer((-1, 0), seat=RED))
    with pytest.raises(InputError, match="nobody ready"):
        simulation.do(Fling(RED))
    simulation.step(referee.FLIGHT)
    assert game.sides[RED].score == np.count_nonzero(state.boids.species[prey] == RED) > 0
    assert state.boids.position[flocks.row_of(state, RED), 0] < OPEN_PLACE[0] - 0.2


@pytest.mark.parametrize("seat", range(3))
def test_a_caught_pilot_scores_ten_and_is_back_within_two_seconds(seat):
    simulation, state, game = a_round()
    hunter = flocks.hunter_of(seat)
    put(state, [flocks.row_of(state, seat), flocks.row_of(state, hunter)])
    simulation.step()
    assert game.sides[hunter].score == 10 and state.pilot_in(seat) is None
    simulation.step(119)
    assert state.boids.species[flocks.row_of(state, seat)] == seat


def test_a_flock_that_is_wiped_out_is_a_hundred_again_within_two_seconds():
    simulation, state, _ = a_round()
    state.boids.species[flocks.flock_of(state, BLUE)] = RED
    simulation.step(120)
    assert state.counts()["blue"] >= 100 and len(state.boids) == 360 and len(state.pilots) == 3


def test_a_tied_round_goes_on_until_somebody_leads():
    simulation, state, game = a_round()
    state.tick = referee.ROUND - 1
    simulation.step(3)
    assert game.winner is None
    game.sides[GREEN].score += 1
    simulation.step()
    assert game.winner == GREEN


def test_nothing_can_be_built():
    with pytest.raises(InputError, match="only fly and fling"):
        a_round()[0].do(Place(Lure((1, 1))))


def test_the_first_to_two_wins_takes_the_match_and_each_round_has_its_own_ground():
    match = Match(grounds.built_in(), seed=5)
    titles = set()
    for match.number, winner in enumerate([BLUE, RED, GREEN, RED]):
        assert match.champion is None
        titles.add(match.begin_round().scenario.title)
        match.winners.append(winner)
    assert (match.champion, len(titles)) == (RED, 4)


@pytest.mark.slow
@pytest.mark.parametrize("number", range(4))
def test_a_round_replays_from_its_commands_on_the_other_back_end(needs_numba, number):
    accelerator.switch_to("numba")
    match = Match(grounds.built_in(), seed=2)
    match.number = number
    simulation = match.begin_round()
    bots = [Bot(seat, trials.HARD, 2) for seat in range(3)]
    for _ in range(330):
        for order in [order for bot in bots for order in bot.orders(simulation.state)]:
            simulation.do(order)
        simulation.step()
    accelerator.switch_to("numpy")
    again = Replay.of(simulation).cue(match.begin_round)
    again.step(330)
    assert simulation.state.catches and again.state_hash() == simulation.state_hash()


@pytest.mark.slow
def test_a_hard_bot_outscores_an_easy_one_and_that_an_idle_pilot(needs_numba):
    accelerator.switch_to("numba")
    hard, easy, idle = trials.play([trials.HARD, trials.EASY, None], seed=0).scores
    assert hard > easy > idle
