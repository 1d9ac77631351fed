"""Wires, and the parts that send signals along them."""

import itertools

import numpy as np
import pytest

import game
from game.compute import accelerator
from game.sim.editing.commands import Remove
from game.sim.undo import UndoList

SPOT = (0.1, 0.1)


def trace(world, ids, ticks):
    """For each of these things, whether it is on after each tick, as a text of 0s and 1s."""
    rows = []
    for _ in range(ticks):
        world.step()
        rows.append([str(int(world.things[id].on)) for id in ids])
    return ["".join(column) for column in zip(*rows, strict=True)]


@pytest.mark.parametrize(
    ("needs", "invert", "table"),
    [("all", False, "0001"), ("any", False, "0111"), ("all", True, "1000"), ("any", True, "1110")],
)
def test_the_truth_tables_of_and_or_and_not(needs, invert, table):
    for pressed, expected in zip(itertools.product([False, True], repeat=2), table, strict=True):
        world = game.create("empty")
        relay = world.add_part("relay", SPOT, needs=needs)
        for is_pressed in pressed:
            world.wire(button := world.add_part("button", SPOT), relay, invert)
            if is_pressed:
                world.press(button)
        assert trace(world, [relay], 3) == [expected * 3]


@pytest.mark.parametrize(
    ("settings", "expected"),
    [
        ({}, "110001100011"),
        ({"mode": "hold"}, "111111111111"),
        ({"mode": "toggle"}, "111110000011"),
        ({"delay": 0.1}, "000000110001"),
    ],
)
def test_a_relay_follows_holds_toggles_and_delays(settings, expected):
    world = game.create("empty")
    clock = world.add_part("clock", SPOT, period=5 / 60, duty=0.4)
    world.wire(clock, relay := world.add_part("relay", SPOT, **settings))
    assert trace(world, [clock, relay], 12) == ["100011000110", expected]


def test_a_relay_wired_against_itself_oscillates_and_one_with_no_wire_is_off():
    world = game.create("empty")
    loop, alone = (world.add_part("relay", SPOT) for _ in range(2))
    world.wire(loop, loop, invert=True)
    assert trace(world, [loop, alone], 4) == ["1010", "0000"]


@pytest.mark.parametrize("order", list(itertools.permutations(range(4)))[::3])
def test_three_relays_count_to_seven_whatever_the_order_of_placing(order):
    world = game.create("empty")
    ids = {
        k: world.add_part("relay", SPOT, mode="toggle") if k else world.add_part("button", SPOT, duration=0.03)
        for k in order
    }
    for k in (each for each in order if each):
        world.wire(ids[k - 1], ids[k], invert=k > 1)
    counts = []
    for _ in range(9):
        world.step(5)
        counts.append(sum(world.things[ids[k]].on << (k - 1) for k in (1, 2, 3)))
        world.press(ids[0])
    assert counts == [0, 1, 2, 3, 4, 5, 6, 7, 0]


def test_a_sensor_counts_what_it_is_told_to():
    world = game.create("empty", catch_radius=0)
    world.add_boids("red", [(0.5, 0.5)] * 2 + [(0.9, 0.9)])
    world.add_boids("blue", [(0.5, 0.5)])
    world.add_emitter("snow", (0.5, 0.5), radius=0, rate=600)
    choices = [{}, {"counts": "boids"}, {"counts": "particles"}, {"species": "red"}]
    sensors = [world.add_part("sensor", (0.5, 0.5), at_least=3, **each) for each in choices]
    world.step()
    assert [(world.things[id].count, world.things[id].on) for id in sensors] == [
        (13, True),
        (3, True),
        (10, True),
        (2, False),
    ]


@pytest.mark.parametrize("kind", ["fan", "lure", "nest", "drain", "portal", "gate", "rock", "wall", "fountain", "fog"])
def test_a_thing_that_is_off_does_nothing(kind):
    def run(place):
        world = game.create("arena", boids=100)
        if place:
            match kind:
                case "rock":
                    thing = world.add_obstacle((0.2, 0.2), 0.001 * 2)
                case "wall":
                    thing = world.add_wall((0.2, 0.1), (0.2, 0.9))
                case "fountain" | "fog":
                    thing = world.add_emitter(kind, (0.2, 0.2), radius=0.3)
                case _:
                    end = (0.2, 0.9) if kind in ("gate", "portal") else None
                    thing = world.add_part(kind, (0.2, 0.2), end, **({} if kind == "gate" else {"radius": 0.2}))
            world.wire(world.add_part("button", SPOT), thing)
        return world

    world, plain = run(True), run(False)
    if kind in ("rock", "wall", "gate"):  # it was solid for a moment, and may have moved a boid
        world.reset()
    world.step(30)
    plain.step(30)
    assert len(world.particles) == 0 and np.array_equal(world.boids.position, plain.boids.position)


def test_a_door_that_shuts_pushes_everything_aside_and_never_through_another_wall():
    world = game.create("blank", boids=0, edges="field")
    world.add_wall((0.5, 0), (0.5, 1))
    door = world.add_obstacle((0.48, 0.5), radius=0.1)
    world.wire(world.add_part("clock", SPOT, period=0.5), door, invert=True)
    world.add_boids(
        "agent", np.random.default_rng(0).uniform((0.4, 0.4), (0.49, 0.6), (200, 2)), np.linspace(-3, 3, 200)
    )
    world.add_emitter("fountain", (0.46, 0.35), direction=90)
    for _ in range(90):
        world.step()
        places = np.concatenate([world.boids.position, world.particles.position])
        assert places[:, 0].max() < 0.5
        if world.things[door].on:
            assert np.hypot(*((places - (0.48, 0.5)) * world.size).T).min() > 0.099


def machine():
    world = game.create("arena", boids=60)
    drain = world.add_part("drain", (0.5, 0.9), radius=0.1, at_least=20)
    world.add_emitter("fountain", (0.5, 0.7), direction=90)
    relay = world.add_part("relay", SPOT, mode="toggle", delay=0.1, needs="any")
    world.wire(drain, relay)
    world.wire(world.add_part("sensor", (0.3, 0.3), radius=0.2, species="red", at_least=2), relay, invert=True)
    world.wire(relay, world.add_wall((0.2, 0.1), (0.2, 0.9)))
    world.wire(world.add_part("clock", SPOT, period=0.3), world.add_part("nest", (0.8, 0.2), rate=50))
    return world


def test_a_machine_runs_the_same_after_a_seek_a_save_and_an_export_and_on_numpy(tmp_path, needs_numba):
    world = machine()
    world.reset()
    world.export(tmp_path / "machine.toml")
    world.step(25)
    world.save(tmp_path / "machine.flock")
    world.step(35)
    end = world.state_hash()
    world.seek(3)
    accelerator.switch_to("numpy")
    for other in (world, game.load(tmp_path / "machine.flock"), game.create(tmp_path / "machine.toml")):
        other.step(60 - other.tick)
        assert other.state_hash() == end


def test_removing_a_source_removes_its_wires_and_undo_brings_them_back():
    world = game.create("empty")
    button = world.add_part("button", SPOT)
    world.wire(button, jet := world.add_emitter("fountain", (0.5, 0.5)))
    edits = UndoList(world.simulation)
    edits.do(Remove(button))
    assert world.things[jet].on and not world.simulation.state.entities[jet].wires
    edits.undo()
    assert not world.things[jet].on


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("wires = [7]", "a wire from 7, but no sensor"),
        ('wires = ["clock"]', "must list the ids"),
        ("wires = [1]\ninverted_wires = [1]", "two wires from the thing 1"),
        ('needs = "both"', "all, any"),
    ],
)
def test_a_bad_wire_in_a_file_is_refused(text, words, tmp_path):
    (tmp_path / "a.toml").write_text(
        f'[[parts]]\nkind = "clock"\nposition = [0, 0]\n[[obstacles]]\nposition = [0, 0]\n{text}'
    )
    with pytest.raises(game.InputError, match=words):
        game.create(tmp_path / "a.toml")


def test_bad_calls_name_their_cause():
    world = game.create("empty")
    rock = world.add_obstacle(SPOT)
    for act, words in [
        (lambda: world.wire(rock, rock), "starts at a sensor.*is a rock"),
        (lambda: world.press(rock), "Only a button"),
        (lambda: world.unwire(rock, rock), "no wire"),
        (lambda: world.add_part("sensor", SPOT, species="rde"), "Did you mean 'red'"),
    ]:
        with pytest.raises(game.InputError, match=words):
            act()


def test_any_kind_of_thing_can_be_added_with_needs():
    world = game.create("empty")
    things = [
        world.add_wall(SPOT, (0.2, 0.2), needs="any"),
        world.add_obstacle(SPOT, needs="any"),
        world.add_emitter("fountain", SPOT, needs="any"),
    ]
    for source in (world.add_part("clock", SPOT), world.add_part("button", SPOT)):
        for thing in things:
            world.wire(source, thing)
    assert [world.things[thing].on for thing in things] == [True] * 3
