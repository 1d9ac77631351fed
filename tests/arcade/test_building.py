"""What the referee lets a player build: no-build zones, wires, paint, taps and settings."""

import json
import random
from dataclasses import replace

import numpy as np
import pytest

from benchmarks.levels import random_build
from game.arcade.bots.pieces import Piece, Stroke, Wire, build_from
from game.arcade.bots.solvers import verdict_of
from game.arcade.challenge import players_build, referee_in
from game.arcade.no_build import NoBuildError, NoBuildZone
from game.arcade.players_build import Connection, PlayersBuild
from game.arcade.replay import Replay
from game.sim.base import serialise
from game.sim.base.errors import InputError
from game.sim.editing.commands import Edit, Move, Place, Remove, Replace, Shift
from game.sim.editing.layer_commands import Paint, RemoveStroke
from game.sim.entities import Obstacle, Wall
from game.storage.toml import challenges, level_export
from tests.arcade.workshop import WORKSHOP

LEVEL = challenges.from_text(WORKSHOP)
WALL, CLOCK, WIRE, PAINT, TAP, PORTAL, SENSOR, RELAY = range(8)
A_CLOCK = Piece(0.2, 0.1, tool=CLOCK, name="clock", settings={"period": 8})
SOLUTION = [A_CLOCK, Wire("clock", 4)]
OF_EVERY_KIND = [
    *SOLUTION,
    Piece(1.0, 0.2, tool=TAP, name="tap", settings={"direction": 10}, needs="any"),
    Wire(2, "tap", inverted=True),
    Stroke([(0.8, 0.1), (0.9, 0.3), (1.0, 0.3)], PAINT),
]


def built(*plan, level=LEVEL):
    return level.built_with(build_from(plan, level))


def test_the_distance_to_a_zone_is_that_of_the_nearest_point_of_a_line():
    rng = np.random.default_rng(1)
    for corner, opposite, start, end in rng.random((200, 4, 2)).tolist():
        points = np.linspace(start, end, 2000)
        for zone in (NoBuildZone.rectangle(corner, opposite), NoBuildZone.circle(corner, 0.1)):
            nearest = np.linalg.norm(points - np.clip(points, zone.low, zone.high), axis=1).min() - zone.radius
            assert zone.distance_to(start, end) == pytest.approx(nearest, abs=1e-3)


@pytest.mark.parametrize(
    "piece",
    [
        Piece(1.3, 0.6, tool=CLOCK),
        Piece(0.5, 0.53, tool=CLOCK),  # only its rim is in the circle
        Piece(1.15, 0.45, -20),  # neither the middle nor an end of the wall is in the rectangle
        Piece(0.9, 0.6, tool=PORTAL),  # only its exit is
        Stroke([(1.1, 0.6), (1.5, 0.6)], PAINT),
        Stroke([(1.17, 0.6)], PAINT),
    ],
)
def test_no_part_of_a_thing_may_be_in_a_zone(piece):
    with pytest.raises(NoBuildError):
        built(piece)
    assert len(players_build(built(piece, level=replace(LEVEL, no_build=())))) == 1


def test_a_portal_may_lead_over_a_zone():
    assert len(players_build(built(Piece(1.1, 0.6, tool=PORTAL)))) == 1


def test_nothing_can_be_moved_into_a_zone():
    simulation = built(A_CLOCK)
    inside = simulation.state.entities[7].moved_to((1.3, 0.6))
    for command in (Move(7, inside.position), Replace(7, inside), Edit({7: inside}), Shift((7,), (1.1, 0.5))):
        with pytest.raises(InputError, match=r"zone|budget"):
            simulation.do(command)


@pytest.mark.parametrize(
    ("edges", "piece"), [("field", Piece(-3, 0.1, tool=CLOCK)), ("wrap", Piece(1.9, 0.1)), ("wrap", Piece(2.05, 0.1))]
)
def test_a_zone_cannot_be_entered_from_outside_the_world(edges, piece):
    level = challenges.from_text(WORKSHOP.replace('"field"', f'"{edges}"'))
    with pytest.raises(NoBuildError):
        built(piece, level=replace(level, no_build=(NoBuildZone.rectangle((0, 0), (0.1, 0.2)),)))


def test_the_goal_is_met_when_its_relay_turns_on_and_follows_the_drain_until_then():
    assert verdict_of(LEVEL.begin()).reason == "The time ran out."
    simulation = built(*SOLUTION)
    while not 0 < simulation.state.counters.get(2, 0) < 20:
        simulation.step()
    assert referee_in(simulation.state).progress.done == 5 * simulation.state.counters[2]
    verdict = verdict_of(simulation)
    assert (verdict.stars, verdict.mark, simulation.state.signals[3].on) == (3, 2, True)


@pytest.mark.parametrize(("duty", "wins"), [(0.45, False), (0.55, True)])
def test_a_relay_that_must_be_held_on_starts_again_after_a_break(duty, wins):
    text = WORKSHOP.replace("wires = [2]", "wires = [4]")
    level = challenges.from_text(text.replace("label =", "hold = 0.5\nlabel ="))
    blinking = A_CLOCK._replace(settings={"period": 1, "duty": duty})
    assert bool(verdict_of(built(blinking, Wire("clock", 4), level=level)).stars) == wins


@pytest.mark.slow
def test_random_builds_are_small_and_use_every_tool():
    builds = [random_build(LEVEL, random.Random(seed)) for seed in range(40)]
    assert {len(build) for build in builds} == {1, 2}
    runs = [LEVEL.built_with(build) for build in builds]
    assert {kind for run in runs for kind in referee_in(run.state).used} == {tool.kind for tool in LEVEL.tools}


def test_a_wire_to_a_drawn_wall_is_one_part():
    simulation = built(Wire(2, 6))
    assert [simulation.state.entities[id].wires for id in (5, 6)] == [(2,), (2,)]
    assert referee_in(simulation.state).parts_used(simulation.state) == 1


@pytest.mark.parametrize(
    ("plan", "cause"),
    [
        ([A_CLOCK, Wire("clock", 3)], "takes no wires"),
        ([Wire(4, 1)], "stays as it is"),  # it would invert the level's own wire
        ([Wire(0, 4)], "starts at a sensor"),
        ([Wire(99, 4)], "not there"),
        ([Wire(2, 4), Wire(3, 4), Wire(2, 1)], "used up"),
        ([A_CLOCK._replace(settings={"period": 9})], "budget"),
        ([A_CLOCK._replace(settings={"period": 0.9})], "budget"),
        ([Piece(1, 0.1, tool=SENSOR, settings={"at_least": 31})], "budget"),
        ([Piece(1, 0.1, tool=SENSOR, settings={"counts": "boids"})], "budget"),
        ([Piece(1, 0.1, tool=RELAY, settings={"delay": 4})], "budget"),
        ([Piece(1, 0.1, tool=TAP, settings={"supply": 21})], "budget"),
        ([Stroke([(0.7, 0.1), (1.0, 0.1), (0.7, 0.1)], PAINT)], "longer"),
        ([Stroke([(1.0, 0.1)], PAINT)] * 3, "used up"),
    ],
)
def test_a_build_outside_the_budget_is_refused(plan, cause):
    with pytest.raises(InputError, match=cause):
        built(*plan)


def test_no_wire_starts_at_a_sealed_source():
    level = challenges.from_text(WORKSHOP.replace("open = [1, 4, 6]", "open = [1, 4, 6]\nsealed = [2]"))
    assert challenges.from_text(level_export.text(level)).tools == level.tools
    built(Wire(3, 4), level=level)
    with pytest.raises(InputError, match="no wire of yours can start there"):
        built(Wire(2, 4), level=level)


def test_an_open_thing_takes_wires_and_no_other_change():
    simulation = LEVEL.begin()
    door = simulation.state.entities[1]
    for changed in (door.without_wire(4), replace(door, needs="any"), door.moved_to((1, 0.1)), None):
        with pytest.raises(InputError, match=r"stays as it is|budget"):
            simulation.do(Edit({1: changed}))
    with pytest.raises(InputError, match="budget"):
        simulation.do(Edit({7: Obstacle((1, 0.1))}))


def test_a_drag_is_one_stroke_of_a_limited_length_and_can_be_taken_back():
    simulation = LEVEL.begin()
    brush = LEVEL.tools[PAINT].stroke_along
    bare = simulation.state.cells["grass"].values.copy()
    for command in (Paint(brush(((0.9, 0.1), (0.8, 0.1)))), RemoveStroke(0)):
        with pytest.raises(InputError, match="stays as it is"):
            simulation.do(command)
    for x in (0.4, 0.5):
        simulation.do(Paint(brush(((x, 0.1), (x + 0.1, 0.1)))))
    with pytest.raises(InputError, match="longer"):
        simulation.do(Paint(brush(((0.6, 0.1), (0.7, 0.1)))))
    assert len(players_build(simulation)) == 1 and (simulation.state.cells["grass"].values != bare).any()
    simulation.do(RemoveStroke(1))
    assert not players_build(simulation) and (simulation.state.cells["grass"].values == bare).all()


def test_a_build_keeps_its_wires_when_its_parts_get_other_ids():
    simulation = LEVEL.begin()
    simulation.do(Place(LEVEL.tools[WALL].template.moved_to((1, 0.1))))
    simulation.do(Remove(7))
    assert not build_from(OF_EVERY_KIND, LEVEL).add_to(simulation)
    again = LEVEL.built_with(players_build(simulation))
    assert again.state.entities == built(*OF_EVERY_KIND).state.entities != simulation.state.entities
    assert again.state.strokes == simulation.state.strokes and referee_in(again.state).parts_used(again.state) == 5


def test_a_part_that_is_left_out_takes_its_wires_with_it():
    build = build_from(OF_EVERY_KIND, LEVEL)
    fewer = list(build.less_one_part())
    assert [len(each) for each in fewer] == [3, 3, 4, 4, 4]
    assert fewer[0] == PlayersBuild(build.parts[1:], (Connection(2, -1, inverted=True),), build.strokes)


def test_a_build_of_parts_alone_is_stored_as_it_always_was():
    old = {"is": "PuzzleBuild", "parts": [serialise.encode(Wall((0.5, 0.5)), [])]}
    assert serialise.decode(PlayersBuild, old) == PlayersBuild((Wall((0.5, 0.5)),))
    assert json.dumps(serialise.encode(PlayersBuild((Wall((0.5, 0.5)),)), [])) == json.dumps(old)


def test_the_level_and_a_solution_with_wires_and_paint_survive_being_written():
    run = built(*OF_EVERY_KIND)
    level = LEVEL.proved_by(Replay.of(run))
    read = challenges.from_text(level_export.text(level))
    assert replace(read, scenario=level.scenario) == level
    assert read.solution.cue(read.begin).state_hash() == run.state_hash()


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("relay = 3", "relay = 2", "no relay has the id 2"),
        ('"Sand"', '"Sand, and a great deal of it"', "at most 20"),
        ("open = [1, 4, 6]", "open = [3]", "goal's relay cannot be open"),
        ("open = [1, 4, 6]", "open = [9]", "nothing has that id"),
        ("radius = 0.15", "", "position and a radius"),
        ("radius = 0.15", "radius = -1", "radius must be"),
        ("longest = 8", "longest = 0.5", "shortest period"),
        ('kind = "paint"', 'kind = "paint"\nlayer = "moss"', "moss"),
        ('kind = "tap"', 'kind = "tap"\nemits = "lava lamp"', "lava lamp"),
        ('kind = "portal"', 'kind = "button"', "not a button"),
    ],
)
def test_a_mistake_in_the_file_is_named(old, new, cause):
    with pytest.raises(InputError, match=cause):
        challenges.from_text(WORKSHOP.replace(old, new))
