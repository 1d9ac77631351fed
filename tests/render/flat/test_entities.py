"""What a player can read from the picture of each part, and where it can be picked."""

import dataclasses

import numpy as np
import pytest

from game.render.flat.entities import PAINTERS, PAIR_COLOURS
from game.render.flat.entity_painter import short_count
from game.render.terrarium import props
from game.render.view import Highlights
from game.sim.editing.commands import Place
from game.sim.entities import FORCES, Drain, Emitter, Fan, Gate, Nest, Obstacle, Portal, Wall
from game.sim.entities import PARTS as PART_KINDS
from game.sim.model.species import Species
from tests.pictures import SCALE, blank_view, changed, distances, lit, picture, zoom

RED, BLUE = (255, 0, 0), (0, 0, 255)
GATE = Gate.between((0.5, 0.5), (1.0, 0.5))
PARTS = [
    Fan((0.75, 0.5)),
    Drain((0.75, 0.5)),
    Portal((0.75, 0.5), exit=(0.2, 0.2)),
    dataclasses.replace(GATE, passes=("red",), one_way=True),
    Nest((0.75, 0.5), species="blue"),
]
each_part = pytest.mark.parametrize("part", PARTS, ids=lambda part: part.kind_name)


def showing(*parts):
    view = blank_view(Species("red", colour="#FF0000"), Species("blue", colour="#0000FF"), edges="field")
    for part in parts:
        view.simulation.do(Place(part))
    return view


def spots_of(view, colour):
    return np.argwhere(np.abs(picture(view) - colour).max(axis=2) < 30)


@each_part
def test_a_part_is_drawn_picked_and_outlined_and_has_a_ghost(backend, part):
    view, empty = showing(part), showing()
    assert distances(changed(picture(view), picture(empty)), (300, 200)).min() < 5
    assert (view.entity_at((300, 200)), view.entity_at((300, 380))) == (0, None)
    assert len(changed(picture(view), picture(view, 1, Highlights(selected=frozenset({0}))))) > 100
    assert distances(changed(picture(empty, 1, Highlights(ghost=part)), picture(empty)), (300, 200)).min() < 5


@each_part
@pytest.mark.parametrize("calm", [False, True])
def test_a_part_moves_unless_the_view_is_calm(part, calm):
    view = showing(part)
    view.calm = calm
    before = picture(view)
    view.simulation.state.tick += 20
    assert bool(len(changed(before, picture(view)))) != calm


@each_part
def test_a_part_is_still_drawn_at_full_zoom(backend, part):
    view = showing(part)
    zoom(view, 40, (300, 200))
    assert len(lit(picture(view))) > 20


def test_the_openings_of_a_pair_share_a_colour_and_either_picks_it(backend):
    view = showing(Portal((0.2, 0.2), exit=(1.2, 0.2)), Portal((0.2, 0.8), exit=(1.2, 0.8)))
    for id, y in enumerate((0.2, 0.8)):
        spots = spots_of(view, PAIR_COLOURS[id]) / SCALE
        assert np.abs(spots[:, 1] - y).max() < 0.06
        assert {*spots[:, 0].round()} == {0, 1}
        assert view.entity_at((0.2 * SCALE, y * SCALE)) == view.entity_at((1.2 * SCALE, y * SCALE)) == id


@pytest.mark.parametrize("way", [1, -1])
def test_a_gate_shows_whom_it_passes_and_which_way(backend, way):
    view = showing(dataclasses.replace(GATE, half=(0.25 * way, 0), passes=("red",), one_way=True))
    x, y = spots_of(view, RED).T
    beside_its_sign = y[np.abs(x - 300) > 20] - 200
    assert (way * beside_its_sign).max() > 8 > -(way * beside_its_sign).min()
    assert not len(spots_of(view, BLUE))


@pytest.mark.parametrize("degrees", [0, 90, 180, 270, 30])
@pytest.mark.parametrize("one_way", [True, False])
def test_a_gates_badge_points_the_way_through_or_else_along_it(degrees, one_way):
    along = np.array([np.cos(np.radians(degrees)), np.sin(np.radians(degrees))])
    gate = dataclasses.replace(GATE, half=tuple((0.25 * along).tolist()), passes=("red",), one_way=one_way)
    view = showing(gate)
    view.scale = 3
    offsets = spots_of(view, RED) - (300, 200)
    badge = offsets[offsets @ gate.forward < -15]
    ahead = (badge - badge.mean(axis=0)) @ (gate.forward if one_way else along)
    assert np.mean(ahead**3) / ahead.std() ** 3 > 0.25  # an arrow is wide at its tail, and thins out toward its tip


def test_a_nest_fades_as_it_empties_and_a_drain_shows_its_count(backend):
    view = showing(Nest((0.3, 0.5), species="blue"), Drain((1.2, 0.5)))
    full, before = len(spots_of(view, BLUE)), picture(view)
    view.simulation.state.counters = {0: 80, 1: 345}
    assert 0 < len(spots_of(view, BLUE)) < 0.6 * full
    assert distances(changed(before, picture(view)), (1.2 * SCALE, 200)).min() < 30


def test_every_kind_has_a_painter_in_each_view_that_can_show_it():
    kinds = {Obstacle, Wall, Emitter, *FORCES.values(), *PART_KINDS.values()}
    assert set(PAINTERS) == kinds
    assert set(props.PAINTERS) == {kind for kind in kinds if kind.flat_only is not True}  # an emitter decides


def test_a_count_stays_short():
    assert [short_count(count) for count in (0, 9999, 10_000, 999_999, 1_250_000)] == [
        "0",
        "9,999",
        "10k",
        "999k",
        "1.25M",
    ]
