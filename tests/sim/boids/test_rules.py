"""Each rule on its own, catching, and rules of a user's own."""

import numpy as np
import pytest

from game.sim.base.errors import InputError
from game.sim.boids.rules import Rule
from game.sim.editing.commands import Set
from game.sim.entities import Emitter, Lure, Scare, Vortex
from tests.sim.worlds import NO_RULES, add, headings, world

DOWN, UP = np.pi / 2, -np.pi / 2


def heading_after_meeting(me, other, rule):
    """I fly right; the other is just below me, flying at 1 radian."""
    sim = world(agility=1, **NO_RULES | {rule: 1})
    add(sim, me, [(0.5, 0.5)])
    add(sim, other, [(0.5, 0.52)], 1.0)
    sim.step()
    return headings(sim)[0]


@pytest.mark.parametrize(("rule", "heading"), [("cohesion", DOWN), ("alignment", 1.0), ("separation", UP)])
def test_flocking_acts_within_a_species_only(rule, heading):
    assert heading_after_meeting("red", "red", rule) == pytest.approx(heading, abs=1e-4)
    assert heading_after_meeting("red", "blue", rule) == heading_after_meeting("red", "green", rule) == 0


@pytest.mark.parametrize(("hunter", "prey"), [("red", "blue"), ("blue", "green"), ("green", "red")])
def test_the_hunt_goes_round_in_a_cycle(hunter, prey):
    assert heading_after_meeting(hunter, prey, "chase") == pytest.approx(DOWN)
    assert heading_after_meeting(prey, hunter, "evade") == pytest.approx(UP)
    assert heading_after_meeting(prey, hunter, "chase") == heading_after_meeting(hunter, prey, "evade") == 0


@pytest.mark.parametrize(("force", "low", "high"), [(Lure, 1.57, 1.58), (Scare, -1.58, -1.57), (Vortex, 1.8, 2.4)])
def test_forces_steer_boids_in_their_reach(force, low, high):
    sim = world(entities=[force((0.5, 0.6), radius=0.2)], agility=1, **NO_RULES)
    add(sim, "red", [(0.5, 0.5), (0.5, 0.3)])
    sim.step()
    assert low < headings(sim)[0] < high and headings(sim)[1] == 0


def test_a_catch_works_across_a_corner(backend):
    sim = world()
    add(sim, "red", [(0.001, 0.001)])
    add(sim, "blue", [(1.499, 0.999)])
    sim.step()
    assert sim.state.counts() == {"red": 2, "blue": 0, "green": 0}


def test_catches_are_applied_together(backend):
    sim = world()
    for k, name in enumerate(["red", "blue", "green"]):
        add(sim, name, [(0.5 + 0.001 * k, 0.5)])
    sim.step()
    assert sim.state.boids.species.tolist() == [2, 0, 1]


def test_a_boid_just_converted_neither_catches_nor_is_caught_for_a_while(backend):
    sim = world(min_speed=0, max_speed=0, recovery=0.5)
    add(sim, "red", [(0.5, 0.5)])
    add(sim, "blue", [(0.507, 0.5), (0.514, 0.5)])
    sim.step()
    add(sim, "green", [(0.5095, 0.5075)])  # within reach of the convert alone
    sim.step(30)
    assert sim.state.boids.species.tolist() == [0, 0, 1, 2]
    sim.step()
    assert sim.state.boids.species.tolist() == [0, 2, 0, 2]


def test_hunters_in_a_flock_still_catch(backend):
    sim = world(blue__max_speed=0.1)
    add(sim, "red", np.random.default_rng(1).normal((0.4, 0.5), 0.02, (40, 2)))
    add(sim, "blue", [(0.55, 0.5), (0.56, 0.52), (0.56, 0.48)])
    sim.step(240)
    assert sim.state.counts()["blue"] < 3 and len(sim.state.boids) == 43


def visitors_and_meals(effect):
    source = Emitter((0.75, 0.5), radius=0.05, speed=0, buoyancy=1, rate=1500, effect=effect)
    sim = world(entities=[source], boids=150, catch_radius=0, seed=3)
    sim.step(600)
    return (np.linalg.norm(sim.state.boids.position - [0.75, 0.5], axis=1) < 0.09).sum(), sim.state.eaten


def test_boids_gather_at_food_and_eat_it_and_flee_fire():
    (at_food, eaten), (at_fire, burnt) = visitors_and_meals("food"), visitors_and_meals("fear")
    assert at_food > 15 and eaten > 1000
    assert at_fire == burnt == 0


class Answer(Rule):
    def __init__(self, answer):
        self.answer = answer

    def apply(self, boids, perception):
        return self.answer


@pytest.mark.parametrize("answer", [None, [1, 2], [[np.nan, 0]], [[1e30, 0]], "left"])
def test_a_rule_with_a_bad_answer_is_named_and_harms_nothing(answer):
    sim = world()
    add(sim, "red", [(0.5, 0.5)])
    sim.add_rule(Answer(answer), [1, 1, 1])
    before = sim.state_hash()
    with pytest.raises(InputError, match="rule answer"):
        sim.step()
    assert sim.state_hash() == before


def test_a_users_rule_is_weighed_by_species_and_tuned_by_name():
    sim = world(agility=1, **NO_RULES)
    add(sim, "red", [(0.2, 0.5)])
    add(sim, "blue", [(0.8, 0.5)])
    assert sim.add_rule(Answer([[0, 1], [0, 1]]), [1, 0, 0]) == "answer"
    sim.step()
    assert headings(sim) == pytest.approx([DOWN, 0])
    sim.do(Set("blue.answer", -1))
    sim.step()
    assert headings(sim) == pytest.approx([DOWN, UP])
