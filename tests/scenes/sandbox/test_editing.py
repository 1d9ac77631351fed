"""Selecting several things, and moving, turning, copying and snapping them, through real events."""

import dataclasses
import math

import numpy as np
import pygame
import pytest
from pytest import approx

from game.sim.editing.commands import Place, Spawn
from game.sim.entities import Drain, Fan, Gate, Nest, Obstacle, Portal, Vortex, Wall
from game.storage.toml.entities import emitter_kinds
from game.ui.input import clipboard
from game.ui.input.keys import KEYS

PIXEL = 2 / 640  # world units: the rounding of a press and a release
MACHINE = [
    Obstacle((0.3, 0.3), 0.03),
    dataclasses.replace(Wall.between((0.3, 0.5), (0.4, 0.5)), stroke=1),
    dataclasses.replace(Wall.between((0.4, 0.5), (0.5, 0.6)), stroke=1),
    Vortex((0.4, 0.4), strength=-3.0),
    dataclasses.replace(emitter_kinds()["fire"], position=(0.5, 0.3), kind="my torch", rate=12.0),
    Fan((0.6, 0.3), direction=170.0),
    Drain((0.7, 0.3)),
    Portal((0.7, 0.6), exit=(0.6, 0.45), turn=30.0),
    dataclasses.replace(Gate.between((0.3, 0.2), (0.7, 0.2)), passes=("blue", "green"), one_way=True),
    Nest((0.3, 0.6), species="green", limit=9),
]


def built(play, entities=MACHINE, *opening, **values):
    game = play(*opening, **values)
    game.given(*map(Place, entities))
    return game


def selection(game):
    return sorted(game.scene.workspace.selection.ids)


def places(entities):
    """Every entity's position, every portal's exit and every wall's end."""
    ends = [np.add(each.position, each.half) for each in entities if isinstance(each, Wall)]
    return np.array(
        [each.position for each in entities] + [each.exit for each in entities if type(each) is Portal] + ends
    )


def placeless(entities):
    return [
        dataclasses.replace(
            each,
            **dict.fromkeys(each.place_fields + each.vector_fields, (0, 0)),
            **({"stroke": 0} if isinstance(each, Wall) else {}),
        )
        for each in entities
    ]


def things(game):
    return list(game.state.entities.values())


def swipe(game, *path):
    """One frame's worth of mouse movement, with the button down."""
    game.down(path[0])
    game.send(*(pygame.Event(pygame.MOUSEMOTION, pos=game.place(at), rel=(0, 0), buttons=(1, 0, 0)) for at in path))
    game.up(path[-1])


def test_a_box_selects_what_it_touches_and_shift_adds_and_takes_away(play):
    game = built(play)
    game.drag(game.at(0.2, 0.25), game.at(0.33, 0.53))
    assert (selection(game), game.ui.frame.tab) == ([0, 1, 2], "Things")
    assert "2 things" in game.labels()
    with game.shifted():
        game.click(game.at(0.7, 0.3))
        game.click(game.at(0.45, 0.55))
        game.drag(game.at(0.55, 0.4), game.at(0.65, 0.5))
    assert selection(game) == [0, 6, 7]
    game.click(game.at(0.3, 0.3))
    assert selection(game) == [0]
    game.click(game.at(1.2, 0.3))
    assert (selection(game), len(game.commands)) == ([], len(MACHINE))


@pytest.mark.slow
def test_a_box_may_begin_on_a_boid(play):
    game = built(play, MACHINE[:1])
    game.given(Spawn("red", (0.2, 0.2), 1, 0))
    game.drag(game.at(0.2, 0.2), game.at(0.4, 0.4))
    assert (selection(game), game.scene.workspace.selection.boid) == ([0], None)


@pytest.mark.slow
def test_a_selection_moves_as_one_and_is_undone_and_redone_as_one(play):
    game = built(play)
    game.press("ctrl+a")
    game.drag(game.at(0.3, 0.3), game.at(0.8, 0.4))
    moved = things(game)
    assert places(moved) == approx(places(MACHINE) + (0.5, 0.1), abs=PIXEL)  # noqa: RUF005 (an array)
    game.press("ctrl+z")
    assert things(game) == MACHINE
    game.press("ctrl+y")
    assert things(game) == moved


@pytest.mark.slow
def test_a_selection_keeps_its_shape_at_an_edge(play):
    game = built(play, edges="field")
    game.press("ctrl+a")
    game.drag(game.at(0.3, 0.3), game.at(1.45, 0.3))
    assert places(things(game)) == approx(places(MACHINE) + (0.8, 0), abs=PIXEL)  # noqa: RUF005 (an array)


@pytest.mark.slow
def test_six_turns_are_a_right_angle_and_turning_back_is_exact(play):
    game = built(play)
    game.press("ctrl+a", *"eeeee")
    game.click("Rotate right")
    x, y = (places(MACHINE) - (0.5, 0.4)).T
    assert places(things(game)) == approx(np.stack([0.5 - y, 0.4 + x], axis=1))
    assert [things(game)[4].direction, things(game)[5].direction] == [MACHINE[4].direction + 90, -100]
    assert things(game)[8].forward == approx((-1, 0))
    game.press(*"qqqqqq")
    assert things(game) == MACHINE


@pytest.mark.slow
def test_a_held_key_is_one_turn_to_undo_and_each_press_is_another(play):
    game = built(play)
    game.press("ctrl+a", "e")
    once = things(game)
    game.hold("e")
    game.frames(7, seconds=0.1)
    game.release("e")
    assert things(game)[4].direction >= once[4].direction + 45
    game.press("ctrl+z")
    assert things(game) == once
    game.press("ctrl+z")
    assert things(game) == MACHINE


@pytest.mark.parametrize(("count", "words"), [(2, "the wall"), (3, "2 things"), (4, "3 things")])
@pytest.mark.slow
def test_undo_counts_a_drawn_wall_as_one_thing(play, count, words):
    game = built(play, [*MACHINE[1:3], Wall.between((0.1, 0.1), (0.2, 0.1)), MACHINE[0]][:count])
    game.press("ctrl+a", "delete", "ctrl+z")
    assert game.toasts() == [f"Undid removing {words}"]


def test_a_stroke_across_the_seam_turns_in_one_piece(play):
    pieces = Wall.between((1.3, 0.5), (1.5, 0.5)), Wall.between((0, 0.5), (0.2, 0.5))
    game = built(play, [dataclasses.replace(each, stroke=4) for each in pieces])
    game.click(game.at(1.4, 0.5))
    game.press(*"eeeeee")
    assert game.state.space.offset(*(each.position for each in things(game))) == approx((0, 0.2), abs=1e-6)


@pytest.mark.slow
def test_a_drawn_wall_is_tuned_and_removed_whole_but_erased_by_the_piece(play):
    game = play()
    game.take("Wall")
    for y in (0.2, 0.5):
        swipe(game, game.at(0.2, y), game.at(0.5, y), game.at(0.5, y + 0.2), game.at(0.9, y + 0.2))
    corners = [(x, y + drop) for y in (0.2, 0.5) for x, drop in ((0.5, 0), (0.5, 0.2))]
    assert len(things(game)) == 6
    assert game.state.surfaces.clearance(np.array(corners, np.float32)).max() < 0
    game.take("Select")
    game.click(game.at(0.3, 0.2))
    assert game.ui.frame.tab == "Wall"
    game.enter("Thickness", "0.04")
    assert [each.radius == 0.02 for each in things(game)] == [True] * 3 + [False] * 3
    game.click(game.at(0.3, 0.5), button=3)
    assert list(game.state.entities) == [0, 1, 2]
    game.take("Erase")
    game.click(game.at(0.5, 0.3))
    assert list(game.state.entities) == [0, 2]
    game.press("delete")
    assert not game.state.entities


@pytest.mark.parametrize("frames", [1, 13])
def test_a_fast_eraser_misses_nothing(play, frames):
    """With 13 frames, it moves 60 pixels in each."""
    game = built(play, [Wall.between((x, 0.3), (x, 0.5)) for x in np.linspace(0.2, 1.2, 10).tolist()])
    game.given(*(Spawn("red", (x, 0.41), 1, 0) for x in (0.25, 0.6, 0.93)), Spawn("blue", (0.6, 0.6), 1, 0))
    game.take("Erase")
    game.drag(game.at(0.1, 0.4), game.at(0.1, 0.4) + (780, 0), steps=frames)  # noqa: RUF005 (a vector)
    assert (game.state.entities, game.state.counts()) == ({}, {"red": 0, "blue": 1, "green": 0})


def test_duplicates_stand_clear_and_are_strokes_of_their_own(play):
    game = built(play)
    game.press("ctrl+a", "ctrl+d")
    game.click("Duplicate")
    first, second = things(game)[10:20], things(game)[20:]
    assert placeless(first) == placeless(second) == placeless(MACHINE)
    offsets = places(second) - places(MACHINE)
    assert np.ptp(offsets, axis=0).max() < 1e-9 < 0.05 < offsets.min()
    assert len({each.stroke for each in things(game) if type(each) is Wall}) == 3
    assert selection(game) == list(range(20, 30))


@pytest.mark.slow
def test_what_is_cut_is_pasted_whole_under_the_pointer_in_another_world(play):
    game = built(play)
    game.press("ctrl+a", "ctrl+x")
    assert not game.state.entities
    text = clipboard.get()
    game = play(width=3.0, height=2.0)
    clipboard.put(text)
    game.move(game.at(2.0, 1.0))
    game.press("ctrl+v")
    assert placeless(things(game)) == placeless(MACHINE)
    assert places(things(game)) == approx(places(MACHINE) + (1.5, 0.6), abs=2 * PIXEL)  # noqa: RUF005 (an array)
    assert (selection(game), game.toasts()) == (list(range(10)), [])
    game.press("ctrl+z")
    assert not game.state.entities


def copied(play, entities=MACHINE, *opening, **values):
    built(play, entities, *opening, **values).press("ctrl+a", "ctrl+c")
    return clipboard.get()


@pytest.mark.slow
def test_a_paste_is_fitted_to_a_small_world_that_lacks_a_species(play, tmp_path):
    text = copied(play)
    path = tmp_path / "small.toml"
    path.write_text('[world]\nboids = 0\nwidth = 0.3\nheight = 0.2\nedges = "field"\n[species.cod]\n[species.blue]\n')
    game = play(path)
    clipboard.put(text)
    game.click("Edit")
    game.click("Paste")
    before, after = places(MACHINE), places(things(game))
    assert (after - after[0]) == approx((before - before[0]) * 0.95 / 2, abs=1e-6)
    assert (things(game)[8].passes, things(game)[9].species) == (("blue",), "cod")
    assert "no Green" in game.toasts()[0]
    assert "smaller" in game.toasts()[0]


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda text: "", "nothing to paste"),
        (lambda text: text.replace("version = 1", "version = 2"), "newer"),
        (lambda text: text.replace("span = 1", "span = 0"), "span"),
        (lambda text: text.replace("limit = 9", "limit = -9"), "limit"),
        (lambda text: text[: text.index("[kinds")], "cut short"),
        (lambda text: text[text.index("version") : text.index("[kinds")], "no things"),
        (lambda text: text + "[[parts]]\nkind = 'drain'\nposition = [0, 0]\n" * 60, "at most 64"),
    ],
)
@pytest.mark.slow
def test_a_bad_paste_says_why_and_changes_nothing(play, spoil, cause):
    game = built(play)
    game.press("ctrl+a", "ctrl+c")
    clipboard.put(spoil(clipboard.get()))
    game.press("ctrl+v", "ctrl+v")
    assert cause in game.toasts()[-1]
    assert things(game)[:10] == MACHINE
    assert len(things(game)) == 10


def test_a_pasted_scenario_is_opened(play):
    game = play()
    clipboard.put('title = "Pond"\n[world]\nboids = 7\n')
    game.press("ctrl+v")
    assert (game.simulation.scenario.title, len(game.state.boids)) == ("Pond", 7)


@pytest.mark.slow
def test_in_3d_things_keep_their_height_above_the_ground_and_flat_ones_are_refused(play, tmp_path):
    flat = copied(play)
    path = tmp_path / "hills.toml"
    path.write_text('dimensions = 3\n[world]\nboids = 0\nground = 0.15\nedges = "field"\n')
    game = play(path)
    ground = game.state.space.ground_height
    game.given(Place(Obstacle((0.6, 1.0, ground(0.6, 1.0)))), Place(Vortex((1.0, 1.0, ground(1.0, 1.0) + 0.2))))
    with game.shifted():
        game.drag(game.in_view(0.05, 0.05), game.in_view(0.95, 0.85))
    game.drag(game.at(0.6, 1.0), game.at(0.7, 0.6))
    game.press("e", "ctrl+c")
    game.move(game.at(1.3, 1.4))
    game.press("ctrl+v")
    assert [z - ground(x, y) for x, y, z in places(things(game))] == approx([0, 0.2, 0, 0.2], abs=1e-6)
    assert places(things(game))[2:, :2].mean(axis=0) == approx((1.3, 1.4), abs=0.03)
    clipboard.put(flat)
    game.press("ctrl+v")
    assert (len(things(game)), game.toasts()[-1]) == (4, "Those things are from a 2D world, and this one is 3D.")


@pytest.mark.slow
def test_snapping_places_moves_and_aims_in_steps(play):
    game = play()
    game.press("g")
    assert game.scene.highlights().grid == 0.05
    game.take("Wall")
    game.drag(game.at(0.21, 0.19), game.at(0.59, 0.31))
    with game.shifted():
        game.drag(game.at(0.21, 0.59), game.at(0.6, 0.68))
    game.take("Emitter")
    game.drag(game.at(1.01, 0.49), game.at(1.11, 0.38))
    on_grid, at_angle, emitter = things(game)
    assert (*on_grid.position, *on_grid.half) == approx((0.4, 0.25, 0.2, 0.05))
    assert math.degrees(math.atan2(*at_angle.half[::-1])) == approx(15)
    assert (emitter.position, emitter.direction) == ((1.0, 0.5), -45)
    game.take("Select")
    game.drag(game.at(0.3, 0.225), game.at(0.41, 0.28))
    assert things(game)[0].position == approx((0.5, 0.3))
    game.click("Snap")
    assert game.scene.highlights().grid == 0


@pytest.mark.slow
def test_every_editing_key_has_a_control_that_names_it(play):
    game = built(play)
    tips = []
    for click in ("Edit", "Select all"):
        game.click(click)
        tips += [each.control.tip for panel in game.ui.panels for each in panel.elements]
    for name in game.scene.editing.actions():
        assert any(tip.endswith(f"[{KEYS[name].labels}]") for tip in tips), name


@pytest.mark.slow
def test_the_tabs_stay_put_whatever_is_selected(play):
    game = built(play)
    game.given(Spawn("red", (1.2, 0.3), 1, 0))
    before = [game.find(name).rect for name in ("World", "View", "Share")]
    for place in [*(each.position for each in MACHINE), (1.2, 0.3)]:
        game.click(game.at(*place))
        assert game.ui.frame.tab not in ("Edit", "Species")
        assert [game.find(name).rect for name in ("World", "View", "Share")] == before


def row_of_rocks(*xs, y=0.5):
    return [Obstacle((x, y), 0.02) for x in xs]


def gaps(entities):
    return np.diff([each.position for each in entities], axis=0)


def test_a_turn_that_would_reach_round_a_wrapping_world_is_refused(play):
    row = row_of_rocks(0.15, 0.75, 1.35)
    game = built(play, row, edges="wrap")
    game.press("ctrl+a", *"eeeeee")
    assert "all the way round the world" in game.toasts()[-1]
    game.drag(game.at(0.75, 0.5), game.at(0.75, 0.6))
    game.press(*"qqq")
    assert gaps(things(game)) == approx(gaps(row), abs=1e-5)


@pytest.mark.parametrize("keys", [[], ["ctrl+d"], ["ctrl+c", "ctrl+v"], ["e", "v", "ctrl+z", "ctrl+z"]])
@pytest.mark.slow
def test_a_shape_that_was_turned_across_a_seam_is_turned_back_whole(play, keys):
    row = row_of_rocks(0.3, 0.7, 1.2, y=0.2)
    game = built(play, row, edges="wrap")
    game.press("ctrl+a", *"eeeeee")
    game.drag(game.at(0.75, 0.15), game.at(0.8, 0.2))
    game.press(*keys, *"qqqqqq")
    assert game.state.space.offset(gaps(row), gaps(things(game)[-3:])) == approx(np.zeros((2, 2)), abs=1e-5)


@pytest.mark.parametrize(("edges", "y"), [("wrap", 0.5), ("field", 0.05), ("field", 1.0)])
@pytest.mark.parametrize("loose", [[], [Drain((0.413, 0.871))]])
@pytest.mark.slow
def test_a_quarter_turn_leaves_snapped_pieces_on_the_grid(play, edges, y, loose):
    pieces = [Wall.between((0.3, y), (0.45, y)), Obstacle((0.55, y), 0.02)]
    game = built(play, loose + pieces, edges=edges, height=1.04)
    game.press("g", "ctrl+a", *"eeeeee")
    wall, rock = things(game)[-2:]
    cells = np.array([*wall.anchors(), rock.position]) / 0.05
    assert cells == approx(np.rint(cells), abs=1e-4)
    assert game.state.space.offset(wall.position, rock.position) == approx((0, 0.175), abs=1e-5)


@pytest.mark.slow
def test_a_mirror_swaps_left_and_right_and_a_second_gives_the_original(play):
    game = built(play)
    game.press("ctrl+a", "v")
    image = things(game)
    assert places(image) == approx(places(MACHINE) * (-1, 1) + (1, 0))
    assert (image[5].direction, image[7].turn, image[3].reverse_spin) == (10, -30, True)
    text = copied(play, image)
    game = play()
    clipboard.put(text)
    game.press("ctrl+v")
    assert sorted(map(repr, placeless(things(game)))) == sorted(map(repr, placeless(image)))
    game = built(play)
    game.press("ctrl+a", "e")
    turned = things(game)
    game.press("v")
    assert gaps(things(game)) == approx(gaps(turned) * (-1, 1))
    game.click("Mirror")
    assert things(game) == turned


def rewound_before_a_move(play):
    """Two rocks in a row. The second was moved from 0.6 to 0.8, and the run is rewound to before that."""
    game = built(play, row_of_rocks(0.4, 0.6))
    game.run(10)
    game.drag(game.at(0.6, 0.5), game.at(0.8, 0.5))
    game.press(",", ",")
    assert things(game) == row_of_rocks(0.4, 0.6)
    return game


@pytest.mark.parametrize(("keys", "gap"), [("eeeeee", (0, 0.4)), ("v", (-0.4, 0)), (["ctrl+d"], (0.4, 0))])
@pytest.mark.slow
def test_while_rewound_the_latest_shape_is_turned_mirrored_and_duplicated(play, keys, gap):
    game = rewound_before_a_move(play)
    game.press("ctrl+a", *keys)
    assert gaps(things(game))[-1] == approx(gap, abs=PIXEL)


@pytest.mark.slow
def test_while_rewound_editing_keys_with_nothing_to_act_on_keep_the_future(play):
    game = rewound_before_a_move(play)
    game.click(game.at(1.2, 0.2))
    game.press("e", "v", "ctrl+d")
    game.click(game.at(0.4, 0.5))
    game.press("e", "v")
    assert game.simulation.has_later_edits
