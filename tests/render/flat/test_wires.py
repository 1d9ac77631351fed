"""Where wires lie, and what a player can read from the picture of a circuit."""

import dataclasses

import numpy as np
import pytest

from game.render.flat.wires import wire_ends
from game.render.view import NO_HIGHLIGHTS, Highlights
from game.sim.editing.commands import Place, Press
from game.sim.entities import Clock, Drain, Fan, Gate, Lure, Obstacle, Portal, PushButton, Relay, Sensor, Wall
from tests.pictures import add_boid, blank_view, changed, distances, picture

BUTTON = PushButton((0.25, 0.5), duration=10)  # it has the id 0 in every test
MIDDLE = (0.75, 0.5)
WIRING = Highlights(wiring=True)
ON_THE_WIRE = np.s_[140:180, 197:203]  # pixels between the button and the middle
ROUND_THE_MIDDLE = np.s_[270:330, 170:230]


def circuit(*things, pressed=False, edges="field"):
    view = blank_view(edges=edges)
    view.calm = True
    for thing in (BUTTON, *things):
        view.simulation.do(Place(thing))
    if pressed:
        press(view)
    return view


def press(view):
    view.simulation.do(Press(0))
    for _ in range(3):
        view.simulation.step()


def light(view, area, highlights=NO_HIGHLIGHTS):
    """How much brighter an area is than in a world with only the button."""
    return int((picture(view, 1, highlights) - picture(circuit()))[area].sum())


def greens(image):
    return int(np.count_nonzero(image[..., 1] > image[..., 2] + 40))


def drawn_wall(**wiring):
    pieces = (Wall.between((0.75, y), (0.75, y + 0.2)) for y in (0.2, 0.4, 0.6))
    return [dataclasses.replace(piece, stroke=1, **wiring) for piece in pieces]


def test_a_wire_runs_from_edge_to_edge():
    (wire,) = wire_ends(circuit(Obstacle(MIDDLE, radius=0.1, inverted_wires=(0,))).simulation.state)
    assert wire[:3] == (0, 1, True)
    assert [*wire.start, *wire.end] == pytest.approx([0.275, 0.5, 0.65, 0.5])


def test_a_drawn_wall_has_one_wire_to_its_middle_piece():
    assert [wire[:3] for wire in wire_ends(circuit(*drawn_wall(wires=(0,))).simulation.state)] == [(0, 2, False)]


def test_two_opposite_wires_lie_apart():
    state = circuit(Relay(MIDDLE), Relay((1.0, 0.5), wires=(1,))).simulation.state
    state.entities = {**state.entities, 1: state.entities[1].with_wire(2)}
    first, second = wire_ends(state)
    assert abs(first.start[1] - second.end[1]) > 0.01


def test_a_wire_lights_up_while_its_source_is_on(backend):
    view = circuit(Relay(MIDDLE, wires=(0,)))
    assert greens(picture(view, 1, WIRING)[ON_THE_WIRE]) == 0
    press(view)
    assert greens(picture(view, 1, WIRING)[ON_THE_WIRE]) >= 40


def test_the_ring_of_an_inverted_wire_is_lit_while_its_source_is_off(backend):
    view = circuit(Obstacle(MIDDLE, radius=0.02, inverted_wires=(0,)))
    assert greens(picture(view, 1, WIRING)[ROUND_THE_MIDDLE]) > 10
    assert greens(picture(view, 1, WIRING)[ON_THE_WIRE]) == 0


@pytest.mark.parametrize(
    "highlights", [WIRING, Highlights(entity=0), Highlights(hovered=2), Highlights(selected=frozenset({3}))]
)
def test_a_wire_is_faint_until_one_builds_or_picks_an_end(backend, highlights):
    view = circuit(*drawn_wall(wires=(0,)))
    assert 0 < light(view, ON_THE_WIRE) < 0.5 * light(view, ON_THE_WIRE, highlights)


def test_a_wire_is_drawn_where_it_is_picked_in_a_world_that_wraps():
    view = circuit(Relay((1.4, 0.5), wires=(0,)), pressed=True, edges="wrap")
    image = picture(view, 1, WIRING)
    assert greens(image[ON_THE_WIRE]) and not greens(image[:60])


@pytest.mark.parametrize("kind", [Obstacle, Wall, Gate])
def test_an_obstacle_that_is_off_is_a_faint_outline(backend, kind):
    shape = Obstacle(MIDDLE) if kind is Obstacle else kind.between((0.75, 0.3), (0.75, 0.7))
    view = circuit(dataclasses.replace(shape, radius=0.05, wires=(0,)))
    inside = np.s_[290:310, 190:210]
    rim = np.s_[316:324, 190:210]
    assert light(view, inside) == 0
    assert 0 < light(view, rim) < light(view, rim, Highlights(hovered=1))
    press(view)
    assert light(view, inside) > 0


def test_the_outline_of_a_drawn_wall_has_no_joints():
    view = circuit(*drawn_wall(radius=0.05, wires=(0,)))
    assert light(view, np.s_[290:310, 80:320]) == 0


@pytest.mark.parametrize(
    "thing",
    [Fan(MIDDLE), Lure(MIDDLE), Drain(MIDDLE, radius=0.04), Portal(MIDDLE, exit=(1.2, 0.2))],
    ids=lambda thing: thing.kind_name,
)
def test_any_other_thing_that_is_off_is_dimmed(thing):
    def brightest(view):
        return picture(view)[300:320, 180:192].max()

    wired = thing.with_wire(0)
    assert brightest(circuit(wired)) < 0.8 * brightest(circuit(wired, pressed=True))


def test_a_fan_that_is_off_stands_still():
    view = circuit(Fan(MIDDLE, wires=(0,)))
    view.calm = False
    before = picture(view)
    view.simulation.state.tick += 20
    assert not len(changed(before, picture(view)))


@pytest.mark.parametrize("source", [Sensor(MIDDLE), Drain(MIDDLE, at_least=2)], ids=["sensor", "drain"])
def test_a_counter_lights_up_at_its_count(backend, source):
    view = circuit(source)
    assert not greens(picture(view))
    add_boid(view, MIDDLE)
    add_boid(view, MIDDLE)
    view.simulation.step()
    assert greens(picture(view)) > 50


def test_a_drain_that_signals_nothing_never_lights_up():
    view = circuit(Drain(MIDDLE))
    view.simulation.state.counters = {1: 5}
    assert not greens(picture(view))


def test_a_relay_that_holds_stays_bright_when_its_wire_goes_off():
    view = circuit(Relay(MIDDLE, mode="hold", wires=(0,)), pressed=True)
    before = picture(view)[300:, :]
    view.simulation.state.off = (1,)
    assert greens(before) > 20
    assert not len(changed(before, picture(view)[300:, :]))


@pytest.mark.parametrize(
    ("first", "second"),
    [
        (Sensor(MIDDLE, at_least=3), Sensor(MIDDLE, at_least=8)),
        (Drain(MIDDLE, at_least=3), Drain(MIDDLE, at_least=8)),
        (Relay(MIDDLE, mode="hold"), Relay(MIDDLE, mode="toggle")),
        (Relay(MIDDLE, delay=1), Relay(MIDDLE, delay=2)),
        (Clock(MIDDLE, duty=0.25), Clock(MIDDLE, duty=0.75)),
    ],
)
def test_a_source_shows_its_setting(first, second):
    assert distances(changed(picture(circuit(first)), picture(circuit(second))), (300, 200)).max() < 60


def test_the_hand_of_a_clock_shows_its_phase():
    view = circuit(Clock(MIDDLE, period=4, duty=0, radius=0.1))
    right, left = np.s_[308:320, 197:203], np.s_[280:292, 197:203]
    view.simulation.state.tick = 60
    assert light(view, right) > 1.5 * light(view, left)
    view.simulation.state.tick = 180
    assert light(view, left) > 1.5 * light(view, right)
