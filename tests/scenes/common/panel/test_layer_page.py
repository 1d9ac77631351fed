"""The page of the layer that the Paint tool has chosen."""

import pytest

from game.sim.editing.commands import Place
from game.sim.entities import Obstacle


@pytest.fixture
def game(play):
    game = play()
    game.press("b")
    game.click(game.in_view())
    return game


def test_it_opens_with_the_tool_in_place_of_a_selection_and_closes_with_it(play):
    game = play()
    game.click("World")
    game.given(Place(Obstacle((0.5, 0.5))))
    game.click(game.at(0.5, 0.5))
    game.press("b")
    assert game.ui.frame.tab == "Layer"
    assert "Regrowth" not in game.labels()
    game.click(game.in_view())
    assert "Regrowth" in game.labels()
    game.press("1")
    assert game.ui.frame.tab == "World"
    assert "Edit" in game.labels()


@pytest.mark.parametrize(
    ("label", "share", "shown"),
    [("Spreading", 0.49, "0.00005 u²/s"), ("Regrowth", 0.2, "0.05/s"), ("Fading", 1, "60/s")],
)
def test_sliders_reach_small_round_values_and_show_them_plainly(game, label, share, shown):
    before = game.state.layers
    game.slide(label, share)
    control = game.find(label).control
    assert control.shown() == shown
    assert getattr(game.state.layers[0], control.setting.name) == float(shown.split()[0].split("/")[0])
    game.press("ctrl+z")
    assert game.state.layers == before


def test_any_value_can_be_typed_and_the_look_changed(game):
    game.enter("Spreading", "0.000037")
    game.click("Glow")
    game.enter("Colour", "102030")
    (layer,) = game.state.layers
    assert (layer.diffusion, layer.look, layer.colour) == (0.000037, "glow", "#102030")


def test_a_renamed_layer_stays_chosen_and_a_taken_name_is_refused(game):
    game.enter("Name", "Lawn")
    game.press("r")
    game.click(game.in_view(0.2))
    assert [each.layer for each in game.state.strokes] == ["lawn", "lawn"]
    game.enter("Name", "Red")
    assert "cannot both be named" in game.toasts()[-1]


def test_remove_takes_the_layer_away_until_it_is_undone(game):
    before = game.simulation.state_hash()
    game.click("Remove")
    assert (game.state.layers, game.state.species[0].eats) == ((), ())
    assert "Regrowth" not in game.labels()
    game.press("ctrl+z")
    assert game.simulation.state_hash() == before
    assert "Regrowth" in game.labels()


def test_a_layer_that_is_removed_later_cannot_be_changed_while_rewound(game):
    game.run(3)
    game.click("Remove")
    game.press(",", ",")
    game.slide("Fading", 0.5)
    assert game.toasts()[-1] == "Grass was renamed or removed later in this run. Jump to the end first."
    assert game.simulation.has_later_edits
