"""The ready-made grazer and hunter, added by clicks."""

import numpy as np
import pytest

from game.render.palette import rgb
from game.scenes.sandbox.scene import SandboxScene
from game.sim.editing.commands import Spawn
from game.sim.editing.layer_commands import AddLayer
from game.sim.layers.grid import grid_for
from game.sim.model.layer import MAX_LAYERS, Layer
from game.sim.model.species import MAX_SPECIES
from game.sim.simulation import Simulation
from game.storage.toml import scenarios

pytestmark = pytest.mark.slow


def click(game, *labels):
    for label in labels:
        game.click(label)


def paint_grass(game):
    """Paint about a third of the world, in its upper half."""
    game.press("b")
    game.pick("Large")
    for y in (0.15, 0.25, 0.35):
        game.drag(game.at(0.2, y), game.at(1.3, y))
    game.click("Species")


def test_painted_grass_grazers_and_a_hunter_are_all_alive_after_five_minutes(play):
    game = play()
    paint_grass(game)
    click(game, "Edit species", "Add grazer", "Add hunter")
    game.run(5 * 60 * 60)
    grass = game.state.cells["grass"]
    assert 0.2 < grass.paint.mean() < 0.45
    assert 0.05 < grass.values.sum() / grass.paint.sum() < 0.95
    assert (game.figure("Grazer") > 30, game.figure("Hunter") > 3, game.ui.dialog) == (True, True, None)
    assert game.state.catches > 1000


def test_grazers_start_on_the_grass_in_numbers_that_suit_it(play):
    game = play()
    click(game, "Edit species", "Add grazer")
    on_a_full_meadow = game.state.counts()["grazer"]
    game = play()
    paint_grass(game)
    click(game, "Edit species", "Add grazer")
    state = game.state
    paint = state.cells["grass"].paint
    assert state.counts() == {"grazer": pytest.approx(on_a_full_meadow * paint.mean(), abs=2)}
    assert paint.take(grid_for(state.size).cells_at(state.boids.position)).mean() > 0.6
    assert np.ptp(state.boids.position[:, 0]) > 0.9


def test_a_hunter_brings_grazers_and_grass_to_the_empty_world_in_one_step(play):
    game = play()
    before = game.simulation.latest_build
    click(game, "Edit species", "Add hunter")
    counts = game.state.counts()
    grazer, hunter = game.state.species
    assert (dict(grazer.eats).keys(), hunter.eats, hunter.hunts) == ({"grass"}, (), ("grazer",))
    assert (counts["grazer"] > counts["hunter"] > 0, hunter.size > grazer.size) == (True, True)
    game.press("ctrl+z")
    assert (game.simulation.latest_build, len(game.state.boids)) == (before, 0)
    game.press("ctrl+y")
    assert game.state.counts() == counts
    game.press("ctrl+z")
    game.click("Add hunter")
    assert game.state.counts() == counts


def test_the_empty_worlds_species_stay_once_the_player_has_used_them(play):
    game = play()
    game.given(Spawn("red", (0.5, 0.5), 3, 0.1))
    click(game, "Edit species", "Add grazer")
    assert list(game.state.counts()) == ["red", "blue", "green", "grazer"]
    game = play()
    click(game, "Edit species", "Red hunts Green", "Add grazer")
    assert list(game.state.counts()) == ["red", "blue", "green", "grazer"]


@pytest.mark.parametrize("button", ["Add species", "Add hunter"])
@pytest.mark.parametrize("world", ["arena", "vicsek", "ants", "terrarium"])
def test_a_flock_added_to_a_running_world_comes_back_once_at_reset(play, world, button):
    game = play(world, boids=30)
    counts = game.state.counts()
    game.run(3)
    game.press("space")
    click(game, "Edit species", button)
    added = {name: count for name, count in game.state.counts().items() if name not in counts}
    game.click("Reset")
    assert min(added.values()) > 0
    assert (game.state.counts(), game.toasts()) == (counts | added, [])


def test_in_3d_grazers_need_no_grass_and_hunters_live_on_them(play):
    game = play("terrarium", boids=0)
    click(game, "Edit species", "Add hunter")
    game.run(60 * 60)  # longer than a hunter's first energy lasts
    counts = game.state.counts()
    assert (game.state.layers, counts["grazer"] > 0, counts["hunter"] > 0) == ((), True, True)


def test_a_second_grazer_gets_its_own_name_and_colour_and_a_hunter_hunts_both(play):
    game = play(catch_radius=0)
    click(game, "Edit species", "Add grazer", "Add grazer", "Add hunter")
    assert game.state.species[2].hunts == ("grazer", "grazer 2")
    assert (len({each.colour for each in game.state.species}), len(game.state.layers)) == (3, 1)
    assert game.state.settings.catch_radius > 0


def test_with_no_room_for_its_food_nothing_is_added(play):
    game = play()
    game.given(*(AddLayer(Layer(f"zone {k}")) for k in range(MAX_LAYERS)))
    before = game.simulation.state_hash()
    click(game, "Edit species", "Add grazer")
    assert (game.simulation.state_hash(), "nothing to eat" in game.toasts()[-1]) == (before, True)
    game = play()
    click(game, "Edit species", *["Add species"] * (MAX_SPECIES - 4))
    before = game.simulation.state_hash()
    game.click("Add hunter")
    assert (game.simulation.state_hash(), "needs a grazer" in game.toasts()[-1]) == (before, True)


def test_defaults_and_mutate_leave_a_grazer_a_grazer(play):
    game = play()
    click(game, "Edit species", "Add grazer")
    [first] = game.state.species
    game.click("Mutate")
    [mutant] = game.state.species
    assert (mutant != first, mutant.eats, mutant.hunger) == (True, first.eats, first.hunger)
    click(game, "Done", "Defaults")
    assert game.state.species == (first,)


@pytest.mark.parametrize("button", ["Add grazer", "Add hunter"])
def test_undo_names_the_species_that_came_and_not_those_that_made_way(play, button):
    game = play()
    click(game, "Edit species", button, "Undo")
    assert game.toasts()[-1] == "Undid adding a species"
    click(game, "Remove", "Undo")
    assert game.toasts()[-1] == "Undid removing a species"


def test_a_new_species_leaves_the_starting_flocks_as_they_are(play):
    world = scenarios.from_text("[species.sheep]\n[[flocks]]\nposition = [0.25, 0.5]\ncount = 20")
    game = play(SandboxScene(Simulation(world, seed=1)))
    flocks = game.state.flocks
    click(game, "Edit species", "Add grazer")
    counts = game.state.counts()
    game.press("r")
    assert flocks and (game.state.flocks, game.state.counts()) == (flocks, counts)


def test_ready_made_species_can_be_told_from_white_planes_and_from_each_other(play):
    game = play("terrarium", boids=30)
    click(game, "Edit species", "Add hunter")
    paper, grazer, hunter = (np.array(rgb(each.colour)) for each in game.state.species)
    assert min(abs(paper - grazer).max(), abs(grazer - hunter).max(), abs(hunter - paper).max()) > 100
