"""Choosing the species that a force or a fan acts on."""

import pytest

from game.sim.editing.commands import Place
from game.sim.entities import Fan, Lure, Scare, Vortex


def acts_on(game):
    return [each.acts_on for each in game.state.entities.values()]


@pytest.mark.parametrize("kind", [Lure, Scare, Vortex, Fan])
def test_species_are_chosen_for_all_the_selected_forces_and_survive_a_mirror(play, kind):
    game = play()
    game.given(Place(kind((0.4, 0.5))), Place(kind((0.9, 0.5))))
    game.press("ctrl+a")
    for label in ("Red", "Green", "Blue", "Red"):
        game.click(label)
    game.press("v")
    assert acts_on(game) == [("green", "blue")] * 2
    game.press("ctrl+z", "ctrl+z")
    assert acts_on(game) == [("red", "green", "blue")] * 2


def test_a_pasted_force_keeps_only_species_that_the_world_has(play):
    game = play()
    game.given(Place(Lure((0.4, 0.5), acts_on=("red", "blue"))))
    game.press("ctrl+a", "ctrl+c", "ctrl+v")
    assert acts_on(game) == [("red", "blue")] * 2
    game = play("meadow", boids=0)
    game.press("ctrl+v")
    assert acts_on(game) == [("sheep",)]
    assert "no Blue or Red" in game.toasts()[-1]
