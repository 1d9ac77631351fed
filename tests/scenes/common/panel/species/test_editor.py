"""The species editor, worked by mouse and keyboard."""

import pytest

from game.sim.model.species import MAX_SPECIES
from tests.window import window  # noqa: F401 (a fixture)

both_worlds = pytest.mark.parametrize("world", ["arena", "terrarium"])


@pytest.fixture
def edit(play):
    def start(world="arena", **values):
        game = play(world, **{"boids": 30, **values})
        game.click("Edit species")
        return game

    return start


def names(game):
    return [each.name for each in game.state.species]


@both_worlds
@pytest.mark.slow
def test_a_new_species_comes_with_a_flock_and_one_undo_takes_both_away(edit, world):
    game = edit(world)
    game.run(5)
    before = game.state.counts()
    game.click("Add species")
    *old, new = game.state.species
    assert new.colour not in [each.colour for each in old]
    assert game.figure(new.name.capitalize()) == game.state.counts()[new.name] > 0
    game.press("ctrl+z")
    assert (game.state.counts(), new.name.capitalize() in game.labels()) == (before, False)
    game.press("ctrl+shift+z")
    assert game.state.counts()[new.name] > 0


@pytest.mark.slow
def test_a_species_is_renamed_recoloured_and_reshaped_and_its_hunter_follows(edit):
    game = edit()
    game.click("Blue")
    game.enter("Name", " Sea Trout")
    game.enter("Colour", "102030")
    game.click("Fish")
    red, trout, _ = game.state.species
    assert (trout.name, trout.colour, trout.shape, red.hunts) == ("sea trout", "#102030", "fish", ("sea trout",))
    assert "Red hunts Sea trout" in game.labels()


@pytest.mark.parametrize(
    ("words", "complaint"), [("Green", "Two species"), ("all", "all of them"), ("a.b", "full stop")]
)
def test_a_bad_name_is_refused(edit, words, complaint):
    game = edit()
    game.enter("Name", words)
    assert (names(game), complaint in game.toasts()[-1]) == (["red", "blue", "green"], True)


@pytest.mark.slow
def test_species_are_removed_down_to_one_and_undo_brings_back_their_boids(edit):
    game = edit()
    game.run(5)
    before = game.simulation.state_hash()
    game.click("Green")
    for _ in range(3):
        game.click("Remove")
    assert (names(game), game.ui.dialog) == (["red"], None)
    game.press("ctrl+z", "ctrl+z")
    assert (game.simulation.state_hash(), "Green hunts Red" in game.labels()) == (before, True)


def test_the_tool_in_hand_follows_species_that_come_and_go(edit):
    game = edit()
    game.take("Spawn")
    game.click("Add species")
    game.pick("Yellow")
    game.click("Remove")
    game.click("Remove")
    game.click(game.at(0.2, 0.2))
    assert (names(game), len(game.state.boids) > 20, game.toasts()) == (["red", "blue"], True, [])


def test_a_click_on_the_grid_starts_and_ends_a_hunt(edit):
    game = edit()
    game.click("Red hunts Green")
    assert game.state.species[0].hunts == ("blue", "green")
    game.click("Red hunts Blue")
    assert game.state.species[0].hunts == ("green",)


def test_attraction_is_set_one_way_by_a_click_a_drag_or_the_slider(edit):
    game = edit()
    game.click("Attraction")
    game.click("Red to Blue")
    x, y = game.find("Green to Green").rect.center
    game.drag((x, y), (x - 45, y))
    assert [each.attraction for each in game.state.species] == [(("blue", 0.5),), (), (("green", -0.75),)]
    game.enter("Pull of Green on Green", "0.33")
    assert game.state.species[2].attraction == (("green", 0.33),)
    game.press("ctrl+z", "ctrl+z")
    assert [each.attraction for each in game.state.species] == [(("blue", 0.5),), (), ()]


@pytest.mark.slow
def test_the_keyboard_alone_adds_a_species_and_sets_it_hunting(play):
    game = play()

    def work(label):
        for _ in range(200):
            if game.ui.focused and game.ui.focused.control.label == label:
                return game.press("enter")
            game.press("f6")
        pytest.fail(f"the keys never reach {label}")

    for label in ("Edit species", "Add species", "Yellow hunts Red"):
        work(label)
    game.press("right", "enter")
    assert game.state.species[3].hunts == ("red", "blue")


@pytest.mark.parametrize("grid", ["Hunting", "Attraction", "Becomes"])
@pytest.mark.slow
def test_the_most_species_fit_the_smallest_window_without_scrolling(edit, grid):
    game = edit(size=(960, 600))
    for _ in range(MAX_SPECIES):
        game.click("Add species")
    game.click(grid)
    page = game.ui.frame.panels[-1]
    rects = [each.rect for each in page.elements]
    assert (len(game.state.species), game.toasts()) == (MAX_SPECIES, [])
    assert all(page.rect.contains(rect) and len(rect.collidelistall(rects)) == 1 for rect in rects)


@both_worlds
@pytest.mark.slow
def test_surprise_and_mutate_are_each_undone_in_one_step(edit, world):
    game = edit(world)
    first = game.simulation.state_hash()
    dimensions = len(game.state.size)
    game.click("Surprise me")
    surprise = game.state.species
    assert (game.simulation.seed != 1, len(game.state.size)) == (True, dimensions)
    assert {name.capitalize() for name in names(game)} <= set(game.labels())
    game.click("Mutate")
    assert all(new != old and new.name == old.name for new, old in zip(game.state.species, surprise, strict=True))
    game.press("ctrl+z")
    assert game.state.species == surprise
    game.press("ctrl+z")
    assert game.simulation.state_hash() == first


@pytest.mark.slow
def test_in_a_real_window_five_clicks_make_a_fourth_species_that_hunts_the_others(window):  # noqa: F811
    game = window("play", "empty", watch={"hunts": "[each.hunts for each in app.scene.state.species]"})
    for label in ("Edit species", "Add species", "Yellow hunts Red", "Yellow hunts Blue", "Yellow hunts Green"):
        game.click(label)
    assert game.frames()["hunts"][3] == ["red", "blue", "green"]
