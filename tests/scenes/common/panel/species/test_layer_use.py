"""What a species does with layers and what it becomes, set by clicks, and how the panel follows."""

import pytest

from game.sim.editing.layer_commands import AddLayer, RemoveLayer
from game.sim.model.layer import Layer

pytestmark = pytest.mark.slow

DEPENDENT = {"Energy of a meal", "Mutation of speed", "Cost of speed", "Rate of changing species", "Follow layers"}


@pytest.fixture
def game(play):
    game = play("arena", boids=30, catch_radius=0)
    game.click("Edit species")
    assert "Layers" not in game.labels()
    game.given(AddLayer(Layer("mud", fill=1)))
    game.click("Blue")
    game.click("Layers")
    return game


def test_clicks_switch_each_use_on_and_off_for_the_chosen_species(game):
    others = game.state.species[::2]
    for label in ("Seeks", "Eats", "Lays"):
        game.click(label)
    blue = game.state.species[1]
    assert [dict(each)["mud"] > 0 for each in (blue.seeks, blue.eats, blue.lays)] == [True] * 3
    game.click("Avoids")
    game.click("Eats")
    blue = game.state.species[1]
    assert (blue.seeks, blue.eats, game.state.species[::2]) == ((("mud", -1),), (), others)
    assert ("Lays mud" in game.labels(), "Eats mud" in game.labels()) == (True, False)


def test_a_slider_refines_an_amount_and_stays_when_it_is_dragged_to_zero(game):
    game.click("Eats")
    game.slide("Eats mud", 0)
    assert game.state.species[1].eats == ()
    game.slide("Eats mud", 1)
    assert game.state.species[1].eats == (("mud", 60),)
    game.press("ctrl+z", "ctrl+z")
    assert game.state.species[1].eats == (("mud", 20),)


def test_a_species_becomes_the_chosen_one_on_a_layer(game):
    game.click("Changes species on mud")
    game.click("To Green")
    game.run(1)
    assert [game.figure(name) for name in ("Red", "Blue", "Green")] == [10, 0, 20]
    game.click("Changes species on mud")
    assert game.state.species[1].becomes_on == ()


def test_the_editor_goes_back_to_hunting_when_the_last_layer_goes(game):
    game.given(RemoveLayer("mud"))
    assert ("Red hunts Blue" in game.labels(), "Eats" in game.labels()) == (True, False)


@pytest.mark.parametrize("world", ["arena", "skywar"])
def test_one_click_makes_a_species_become_another_and_defaults_keep_that(play, world):
    game = play(world, boids=60, catch_radius=0)
    first, second = (each.name.capitalize() for each in game.state.species[:2])
    before = game.figure(second)
    for label in ("Edit species", "Becomes", f"{first} becomes {second}"):
        game.click(label)
    rate = game.state.species[0].becomes_rate
    game.slide(f"Rate from {first} to {second}", 1)
    game.slide("Size", 1)
    game.run(30)
    assert (game.figure(first), game.figure(second) > before, game.state.species[0].size) == (0, True, 5)
    game.click("Done")
    game.click("Defaults")
    assert game.state.species[0].becomes_rate == rate > 0


def test_the_settings_of_hunger_and_layers_appear_only_where_they_apply(play):
    game = play("arena", boids=30)
    game.unfold()
    assert not {*DEPENDENT, "Size"} & set(game.labels())
    game.slide("Hunger", 0.3)
    assert DEPENDENT & set(game.labels()) == {"Energy of a meal", "Mutation of speed"}
    game.slide("Mutation of speed", 0.5)
    assert "Cost of speed" in game.labels()
    assert ("Inherited speed" in game.charts(), "Mean evade" in game.charts()) == (True, False)
    for world, expected in (("ants", {"Follow layers"}), ("epidemic", {"Rate of changing species"})):
        game = play(world, boids=30)
        game.unfold()
        assert DEPENDENT & set(game.labels()) == expected
