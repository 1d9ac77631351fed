"""The Paint tool, played through real events."""

import numpy as np
import pytest

from game.sim.layers.grid import grid_for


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
    assert paint_at(game, "grass", 1.0, 0.4) == pytest.approx(1)
