"""The Paint tool, played through real events."""

import numpy as np
import pygame
import pytest

from game.scenes.sandbox.opening import open_scenario
from game.sim.editing.commands import Set, Spawn
from game.sim.editing.layer_commands import AddLayer, Paint, RemoveLayer
from game.sim.editing.species_commands import AddSpecies
from game.sim.layers.grid import grid_for
from game.sim.model.layer import MAX_PAINT_POINTS, BrushStroke, Layer
from game.sim.model.species import Species
from game.storage.toml import scenarios
from game.ui.input import clipboard


def names(game):
    return [each.name for each in game.state.layers]


def dab(game, kind, *point):
    game.pick(kind)
    game.click(game.at(*point))


def paint_at(game, name, *point):
    """A layer's paint at a place in world units."""
    return game.state.cells[name].paint.flat[grid_for(game.state.size).cells_at(np.array([point]))[0]]


def test_the_first_stroke_adds_grass_that_everyone_eats_and_one_undo_takes_it_all_back(play):
    game = play()
    before = game.simulation.latest_build
    game.press("b")
    game.drag(game.at(0.3, 0.3), game.at(0.9, 0.3))
    (grass,) = game.state.layers
    assert (grass.name, grass.growth, grass.nutrition, grass.look) == ("grass", 0.1, 0.08, "grass")
    assert [each.eats for each in game.state.species] == [(("grass", 20),)] * 3
    assert game.toasts() == ["Every species now eats Grass"]
    assert len(game.state.strokes) == 1
    assert (paint_at(game, "grass", 0.6, 0.3), paint_at(game, "grass", 0.6, 0.5)) == (1, 0)
    painted = game.simulation.latest_build
    game.press("ctrl+z")
    assert (game.state.layers, game.state.strokes, game.state.species) == ((), (), before.species)
    game.press("ctrl+y")
    assert (game.state.strokes, game.state.species) == (painted.strokes, painted.species)


def test_fill_covers_the_world_whatever_was_erased_or_eaten(play):
    game = play()
    game.press("b")
    game.pick("Fill")
    game.click(game.in_view())
    game.pick("Large")
    game.pick("Eraser")
    game.click(game.at(0.4, 0.4))
    assert paint_at(game, "grass", 0.4, 0.4) == 0
    game.state.cells["grass"].values[-1] = 0.5
    game.pick("Eraser")
    game.pick("Fill")
    game.click(game.in_view())
    assert (game.state.layers[0].fill, game.state.strokes) == (1, ())
    assert (game.state.cells["grass"].values == 1).all()
    game.press("ctrl+z")
    assert paint_at(game, "grass", 0.4, 0.4) == 0
    assert paint_at(game, "grass", 1.0, 0.4) == 1


def test_the_first_grass_is_eaten_and_grows_back_and_reset_brings_all_of_it_back(play):
    game = play()
    game.press("b")
    dab(game, "Grass", 0.5, 0.5)
    painted = game.state.cells["grass"].values.sum()
    game.given(Spawn("red", (0.5, 0.5), 20, 0.02))
    game.run(10)
    grazed = game.state.cells["grass"].values.sum()
    game.given(*(Set(f"red.{key}", 0.5) for key in ("max_speed", "min_speed")))
    game.run(30)
    left = game.state.cells["grass"].values.sum()
    game.run(20)
    assert grazed < 0.9 * painted
    assert game.state.cells["grass"].values.sum() > left
    game.press("r")
    assert game.state.cells["grass"].values.sum() == painted


def test_hungry_hunters_do_not_eat_food_and_nobody_eats_a_scent(play):
    game = play()
    game.given(Set("red.hunger", 0.1))
    game.press("b")
    dab(game, "Food", 0.5, 0.5)
    dab(game, "Scent", 0.5, 0.5)
    assert [dict(each.eats) for each in game.state.species] == [{}, {"food": 20}, {"food": 20}]
    assert game.toasts() == ["Every species but the hungry hunters now eats Food"]
    game.run(30)
    assert paint_at(game, "scent", 0.58, 0.5) == 0 < game.state.cells["scent"].values[50, 58]


def test_a_fifth_layer_is_refused_and_nothing_changes(play):
    game = play()
    game.given(*(AddLayer(Layer(name)) for name in ("a", "b", "c", "d")))
    game.press("b")
    dab(game, "Grass", 0.5, 0.5)
    assert game.toasts() == ["A world holds at most 4 layers. Remove one to make room for Grass."]
    assert not game.scene.workspace.edits.done
    dab(game, "C", 0.5, 0.5)
    assert [each.layer for each in game.state.strokes] == ["c"]


def test_a_kind_that_has_a_species_name_gets_a_number(play):
    game = play()
    game.given(AddSpecies(Species("grass")))
    game.press("b")
    dab(game, "Grass 2", 0.5, 0.5)
    dab(game, "Grass 2", 0.8, 0.5)
    assert [(each.name, each.look, each.growth) for each in game.state.layers] == [("grass 2", "grass", 0.1)]


def test_the_eraser_adds_no_layer_and_the_erase_tool_leaves_paint_alone(play):
    game = play()
    game.press("b")
    dab(game, "Grass", 0.5, 0.5)
    game.pick("Eraser")
    dab(game, "Food", 0.5, 0.5)
    assert (names(game), game.toasts()[-1]) == (["grass"], "This world has no Food to erase.")
    game.take("Erase")
    game.click(game.at(0.5, 0.5))
    game.click(game.at(0.5, 0.5), button=3)
    assert paint_at(game, "grass", 0.5, 0.5) == 1


def test_the_ring_shows_what_a_click_paints(play):
    game = play()
    game.press("b")
    game.pick("Large")
    game.move(game.at(0.7, 0.4))
    (ring,) = game.scene.highlights().markers
    game.click(game.at(0.7, 0.4))
    centres = grid_for(game.state.size).centres()
    inside = np.hypot(*(centres - ring.centre).T) < ring.radius
    assert (inside != game.state.cells["grass"].paint.ravel()).sum() <= 2 < inside.sum()


def test_one_jump_of_the_mouse_paints_the_long_way_that_it_went(play):
    game = play()
    game.press("b")
    game.drag(game.at(0.2, 0.4), game.at(1.3, 0.4), steps=1)
    assert [paint_at(game, "grass", x, 0.4) for x in (0.05, 0.2, 0.75, 1.3, 1.45)] == [0, 1, 1, 1, 0]


def test_a_drag_across_a_seam_is_one_stroke(play):
    game = play()
    game.drag(game.in_view(0.2, 0.4), game.in_view(0.7, 0.4), button=2)  # brings the seam to the middle
    game.press("b")
    game.drag(game.in_view(0.4, 0.4), game.in_view(0.6, 0.4))
    (stroke,) = game.state.strokes
    y = stroke.path[0][1] * game.state.size[1]
    assert [paint_at(game, "grass", x, y) for x in (0.005, 0.75, game.state.size[0] - 0.005)] == [1, 0, 1]


def test_a_drag_may_go_round_the_world_many_times(play):
    game = play()
    game.press("b")
    start = game.at(0.5, 0.4)
    game.drag(start, start + pygame.Vector2(5 * game.ui.view.width, 0))
    assert game.toasts() == ["Every species now eats Grass"]
    assert game.state.cells["grass"].paint[40].all()
    assert len(game.scene.workspace.edits.done) == 1


def test_a_slow_drag_keeps_few_points_and_is_exported_exactly(play):
    game = play()
    game.press("b")
    game.drag(game.in_view(0.3, 0.3), game.in_view(0.4, 0.35), steps=50)
    strokes = game.state.strokes
    assert len(strokes[0].path) <= 12
    assert all(x == round(x, 4) for point in strokes[0].path for x in point)
    game.click("Share")
    game.click("Copy as text")
    assert scenarios.from_text(clipboard.get()).strokes == strokes


def test_a_world_that_is_full_of_points_says_so_and_fill_frees_them(play):
    game = play()
    game.given(AddLayer(Layer("grass")), Paint(BrushStroke("grass", ((0.1, 0.1),) * MAX_PAINT_POINTS, 0.01)))
    game.press("b")
    game.drag(game.at(0.5, 0.5), game.at(0.8, 0.5))
    assert "10,000 points" in game.toasts()[-1]
    game.pick("Fill")
    game.click(game.in_view())
    assert (game.state.strokes, game.state.layers[0].fill) == ((), 1)


def test_painting_while_rewound_uses_the_layer_that_was_added_later(play):
    game = play()
    game.run(5)
    game.press("b")
    dab(game, "Grass", 0.3, 0.3)
    game.run(2)
    game.press(*",,,,")
    assert names(game) == []
    dab(game, "Grass", 0.9, 0.3)
    assert names(game) == ["grass"]
    assert paint_at(game, "grass", 0.3, 0.3) == paint_at(game, "grass", 0.9, 0.3) == 1


def test_painting_while_rewound_refuses_a_layer_that_was_removed_later(play):
    game = play()
    game.given(AddLayer(Layer("mud")), AddLayer(Layer("ice")))
    game.run(3)
    game.given(RemoveLayer("mud"))
    game.press(",", ",", "b")
    game.click(game.in_view())
    assert (game.toasts()[-1], game.state.strokes) == ("This world has no Mud to paint.", ())


def test_its_key_again_picks_the_next_layer_and_reset_keeps_the_choice(play):
    game = play()
    game.press("b", "b")
    game.pick("Fill")
    game.press("r")
    game.click(game.in_view())
    assert [(each.name, each.fill) for each in game.state.layers] == [("food", 1)]


@pytest.mark.parametrize(("what", "offered"), [("particles", True), ("terrarium", False)])
def test_only_flat_worlds_have_it(play, what, offered):
    assert ("B Paint" in play(what).labels()) == offered


@pytest.mark.parametrize(
    ("layer", "paused"), [("fill = 1\ngrowth = 0.1", True), ("decay = 1", True), ("fill = 1\ndecay = 1", False)]
)
def test_a_world_of_layers_alone_opens_running_only_if_they_would_change(layer, paused):
    scene = open_scenario(scenarios.from_text(f"[world]\nboids = 0\n[layers.mist]\n{layer}"))
    assert scene.playback.paused == paused


@pytest.mark.slow
@pytest.mark.parametrize(
    ("options", "label"),
    [
        (["Grass"], "painting grass"),
        (["Grass", "Eraser"], "erasing grass"),
        (["Grass", "Fill"], "filling grass"),
        (["Food", "Fill"], "filling food"),
        (["Scent", "Fill"], "filling scent"),
        (["Grass", "Fill", "Eraser"], "erasing grass"),
    ],
)
def test_undo_names_the_layer_and_what_was_done_to_it(play, options, label):
    game = play()
    game.press("b")
    dab(game, "Grass", 0.3, 0.3)
    dab(game, "Food", 0.9, 0.3)
    for option in options:
        game.pick(option)
    game.click(game.at(0.6, 0.5))
    game.press("ctrl+z")
    assert game.toasts()[-1] == f"Undid {label}"
