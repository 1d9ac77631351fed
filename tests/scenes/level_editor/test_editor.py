"""Making a level through real events, judged by the file that comes of it."""

import re
from dataclasses import replace

import pygame
import pytest
from pytest import approx

from game.arcade.budget import BUDGETS
from game.arcade.challenge import Verdict, referee_in
from game.arcade.goal import GOALS
from game.arcade.replay import Replay
from game.scenes.catalogue import scene_for
from game.scenes.level_editor.document import Document
from game.scenes.level_editor.draft import Draft
from game.scenes.level_editor.scene import LevelEditorScene
from game.scenes.library.scene import LibraryScene
from game.sim.editing.commands import Spawn
from game.sim.simulation import Simulation
from game.storage import own_levels
from game.storage.toml import challenges, scenarios
from game.storage.toml.tables import MAX_TEXT
from game.storage.trophies import Trophies
from game.ui.input import clipboard
from game.ui.input.card_guard import GUARD_TIME
from tests.driver import Driver, reachable_controls

MEADOW = """
title = "Meadow"
[world]
edges = "field"
[species.sheep]
[[flocks]]
position = [0.25, 0.5]
count = 20
"""


@pytest.fixture
def edit():
    """`edit(name)` opens the editor on a built-in world, on a simulation, or else on twenty sheep."""
    games = []

    def start(world=None):
        if not isinstance(world, Simulation):
            world = Simulation(scenarios.load(world) if world else scenarios.from_text(MEADOW), seed=3)
        games.append(Driver(LevelEditorScene(world, LibraryScene(levels=True))))
        return games[-1]

    yield start
    for game in games:
        game.app.close()


def kept():
    (path,) = own_levels.paths()
    return challenges.load(path)


def pixel(game, point):
    return pygame.Vector2(game.scene.workspace.view.to_screen(point)) + game.ui.view.topleft


def place(game, index=0):
    return pixel(game, game.scene.places.points[index])


def play_out(game):
    for _ in range(400):
        if game.ui.dialog:
            game.send(seconds=GUARD_TIME)  # until then, the card ignores clicks
            return
        game.frames(seconds=0.1)
    raise AssertionError("the run never ended")


def lure_to_the_pen(game):
    game.click("Start")
    game.frames(3)
    game.down(pen := pixel(game, game.scene.mode.challenge.goal.places[0]))
    play_out(game)
    game.up(pen)


def finish_checking(game):
    """The editor plays the level in the background, and the result rebuilds the Share page."""
    list(game.scene.document.checking())
    game.frames()


def win(game):
    """Bring the pen near the sheep, and win the test."""
    game.drag(place(game), pixel(game, (0.65, 0.5)))
    game.click("Test")
    lure_to_the_pen(game)
    mark = game.scene.mode.referee.verdict.mark
    game.click("Back to editing")
    finish_checking(game)
    return mark


def verdict_of_solution(level):
    run = level.solution.cue(level.begin)
    run.step(level.solution.ticks)
    return referee_in(run.state).verdict


@pytest.mark.slow
def test_a_level_is_made_won_and_opened_with_an_empty_home(tmp_path, monkeypatch):
    (world := tmp_path / "meadow.toml").write_text(MEADOW)
    game = Driver(scene_for(world, seed=3))
    for label in ("Share", "Make a level", "Words"):
        game.click(label)
    game.enter("Title", "Come home")
    game.click("Write briefing")
    game.type('Lure the "sheep" home.')
    game.press("enter")
    game.click("Add hint")
    game.type("Hold the button")
    game.click("Done")
    mark = win(game)
    assert not Trophies.load().stars
    game.click("Save as")
    game.type(str(file := tmp_path / "shared.toml"))
    game.press("enter")
    game.click("Copy as text")
    assert clipboard.get() == file.read_text() == (own_levels.folder() / "come-home.toml").read_text()
    game.app.close()

    monkeypatch.setenv("FLOCKYARD_HOME", str(tmp_path / "empty"))
    with Driver(scene_for(file)) as game:
        level = game.scene.mode.challenge
        assert game.ui.dialog.title == "Come home" and 'Lure the "sheep" home.' in game.labels()
        assert [hint.text for hint in level.hints] == ["Hold the button"]
        verdict = verdict_of_solution(level)
        assert (verdict.stars, verdict.mark) == (3, mark) and mark > 0.2
        lure_to_the_pen(game)
        game.click("Library")
        assert game.find("Come home").control.stars == 3


@pytest.mark.slow
def test_marks_and_words_keep_the_solution_and_other_changes_drop_it_until_undone(edit):
    game = edit()
    mark = win(game)
    game.enter("Three stars", "50")
    game.click("Words")
    game.enter("Title", "Other")
    assert kept().thresholds == (60, 50, 50) and verdict_of_solution(kept()).mark == mark

    changes = [
        lambda: game.drag(place(game), place(game) + pygame.Vector2(30, 0)),
        lambda: (game.click("Goal"), game.enter("Time allowed", "70")),
        lambda: (game.click("Tools"), game.click("Rock")),
        lambda: (game.click("Build"), game.press("5"), game.click(game.in_view(0.8, 0.2))),
        lambda: game.press("shift+r"),
    ]
    before = own_levels.paths()[0].read_text()
    for change in changes:
        game.frames(seconds=60)  # the last message goes
        change()
        assert kept().solution is None and any("solution is dropped" in each for each in game.toasts())
        game.press("ctrl+z")
        assert own_levels.paths()[0].read_text() == before
    assert not game.scene.state.entities and game.scene.simulation.seed == 3


@pytest.mark.slow
def test_a_level_is_edited_again_later_with_its_solution(edit):
    game = edit()
    mark = win(game)
    before = own_levels.paths()[0].read_text()
    game.press("esc")
    game.click("Edit")
    while game.scene.draft.win is None:
        game.frames()
    assert game.scene.draft.win == mark and game.scene.draft.text == before
    finish_checking(game)
    game.click("Share")
    game.enter("One star", "40")
    assert kept().thresholds[0] == 40 and verdict_of_solution(kept()).stars == 3


@pytest.mark.slow
def test_a_worse_win_leaves_the_solution(edit):
    game = edit()
    mark = win(game)
    game.click("Test")
    game.click("Start")
    game.frames(20)
    game.down(pixel(game, (0.65, 0.5)))
    play_out(game)
    assert game.scene.mode.referee.verdict.mark > mark == verdict_of_solution(kept()).mark


def test_the_pen_is_moved_and_resized_and_cannot_be_removed(edit):
    game = edit()
    game.drag(place(game), pixel(game, (1.0, 0.3)))
    game.drag(pixel(game, (1.15, 0.3)), pixel(game, (1.25, 0.3)))
    game.click(place(game), button=3)
    assert kept().goal.places[0] == approx((1.0, 0.3), abs=0.005) and kept().goal.radius == approx(0.25, abs=0.005)
    assert "This goal needs its pen." in game.toasts()
    game.press("ctrl+z")
    assert kept().goal.radius == 0.15
    game.press("ctrl+y")
    assert kept().goal.radius == approx(0.25, abs=0.005)


@pytest.mark.parametrize("world", [None, "terrarium"])
def test_rings_are_added_where_clicked_and_removed_and_outlast_another_goal(edit, world):
    game = edit(world)
    game.click("Race")
    game.click(spot := game.in_view(0.3, 0.4))
    assert len(kept().goal.places) == 4 and place(game, 3).distance_to(spot) < 4
    game.drag(spot, there := game.in_view(0.36, 0.4))
    assert place(game, 3).distance_to(there) < 15
    rings = kept().goal.places
    game.click(place(game, 1), button=3)
    game.click("Herd")
    game.click("Lead")
    assert kept().goal.places == (rings[0], *rings[2:]) and kept().is_flown
    if world:
        game.slide("Height of the chosen ring", 0.8)
        assert approx(0.8 * kept().scenario.size[2]) in [ring[2] for ring in kept().goal.places]


@pytest.mark.parametrize("world", ["empty", pytest.param("skywar", marks=pytest.mark.slow)])
def test_every_goal_and_every_tool_makes_a_level_that_starts(edit, world):
    game = edit(world)
    for kind in (each for each in GOALS if each != "relay"):  # that goal needs a relay, and paint needs a layer
        game.click(kind.capitalize())
        assert type(kept().goal) is GOALS[kind] and kept().begin()
    game.click("Tools")
    game.click("Lure") if game.scene.draft.tool("lure") else game.click("Fly")
    offered = [kind for kind in BUDGETS if kind.capitalize() in game.labels() and (kind, world) != ("fly", "empty")]
    flat_only = {"wall", "fan", "drain", "portal", "gate", "nest"}
    flat_only |= {"tap", "paint", "sensor", "clock", "relay", "button", "wire"}
    assert set(BUDGETS) - set(offered) == ({"fly"} if world == "empty" else flat_only)
    for kind in (each for each in offered if each != "paint"):
        game.click(kind.capitalize())
        assert [tool.kind for tool in kept().tools] == [kind] and kept().begin()
        game.click(kind.capitalize())


def test_a_building_puzzle_has_only_tools_that_stay_and_goes_by_parts(edit):
    game = edit("five")
    game.click("Tools")
    for label in ("Spawn", "Gate", "Blue"):
        game.click(label)
    game.click("Goal")
    game.click("Building puzzle")
    tools = [(tool.kind, getattr(tool, "species", "")) for tool in kept().tools]
    assert tools == [("lure", ""), ("gate", "red"), ("gate", "blue")] and kept().thresholds == (3, 3, 3)


def test_the_players_slider_is_chosen_and_narrowed(edit):
    game = edit()
    for label in ("Tools", "Tune", "Sheep max speed", "Cohesion"):
        game.click(label)
    game.enter("To", "1.5")
    game.enter("From", "2")
    slider = kept().tools[-1]
    assert (slider.name, slider.high) == ("sheep.cohesion", 1.5) and slider.low < 1.5


def test_flocks_released_in_a_pause_are_in_the_level_and_can_be_flown(edit):
    world = Simulation(scenarios.load("empty"))
    world.step(5)
    world.do(Spawn("blue", (0.3, 0.3), 12, 0.05, kept=True))
    before = world.state_hash()
    game = edit(world)
    game.click("Race")
    state = kept().begin().state
    assert state.counts()["blue"] == 12 and state.pilot and kept().goal.species == "blue"
    assert world.state_hash() == before


def test_the_world_shown_is_the_one_that_the_level_starts_with_whatever_the_preview_does(edit):
    game = edit()
    game.click("Preview")
    game.frames(10)
    game.click("Build")
    game.click("World")
    game.enter("Boids", "35")
    game.press("3")
    game.click(game.in_view(0.8, 0.2))
    shown, started = game.scene.state, kept().begin().state
    assert shown.tick == 0 and len(shown.boids) == 35 and shown.boids.position == approx(started.boids.position)
    assert [each.kind_name for each in started.entities.values()] == ["lure"]


def test_no_button_is_dead(edit):
    game = edit("five")

    def unbound():
        actions = (getattr(element.control, "action", None) for _, element in reachable_controls(game.ui))
        named = {action for action in actions if isinstance(action, str)}
        return named - {*game.scene.actions(), *game.ui.shell_actions, "help", "panels"}

    for label in ("Race", "Tools", "Words", "Share", "Build", "World", "View"):
        game.click(label)
        assert not unbound()
    game.click(pixel(game, game.scene.workspace.locator.position_of(0)))
    assert game.scene.workspace.selection.boid is not None and not unbound()


def test_it_says_what_is_missing(edit):
    game = edit("empty")
    assert "There is no Red yet. Release some, under Build." in game.labels()
    game.click("Fill")
    assert "Nothing pours yet. Place an emitter, under Build." in game.labels()


@pytest.mark.parametrize(("rate", "missing"), [(0, True), (0.2, False)])
def test_a_species_that_others_become_is_not_missing(edit, rate, missing):
    world = MEADOW.replace("[species.sheep]", f'[species.ram]\n[species.lamb]\nbecomes = "ram"\nbecomes_rate = {rate}')
    draft = edit(Simulation(scenarios.from_text(world + 'species = "lamb"'), seed=3)).scene.document.draft
    draft = replace(draft, goal=replace(draft.goal, species="ram"))
    assert draft.advice.startswith("There is no Ram yet") == missing


def test_looking_in_leaves_no_file(edit):
    game = edit()
    game.press("esc")
    assert isinstance(game.scene, LibraryScene) and not own_levels.paths()


def test_a_level_that_cannot_be_kept_is_not_left_without_asking(edit, home):
    home.mkdir(exist_ok=True)
    (home / "levels").write_text("in the way")
    game = edit()
    game.click("Race")
    assert any(re.match("Cannot write", each) for each in game.toasts())
    game.press("esc")
    assert isinstance(game.scene, LevelEditorScene) and "Save elsewhere" in game.labels()
    (home / "levels").unlink()
    game.press("esc", "esc")
    assert isinstance(game.scene, LibraryScene) and kept().is_flown


def test_escape_does_not_throw_a_briefing_away(edit):
    game = edit()
    game.click("Words")
    game.click("Write briefing")
    game.type("Long and careful words")
    game.press("esc", "esc")
    assert kept().scenario.about == "Long and careful words"


@pytest.mark.parametrize(
    "is_wanted",
    [lambda level: level.goal.by_parts, pytest.param(lambda level: level.is_flown, marks=pytest.mark.slow)],
    ids=["puzzle", "flight"],
)
def test_a_puzzle_and_a_flight_are_proved_under_the_marks_that_they_suggest(is_wanted):
    level = min(filter(is_wanted, challenges.built_in()), key=lambda level: level.scenario.settings.boids)
    verdict = verdict_of_solution(level)
    document = Document(replace(Draft.of(level), solution=None, own_marks=None))
    assert document.prove(level.solution, verdict)
    assert verdict_of_solution(kept()) == replace(verdict, stars=3)


@pytest.mark.parametrize(("radius", "warned"), [(2.0, True), (0.05, False)])
def test_it_warns_of_a_level_that_doing_nothing_wins(radius, warned):
    world = scenarios.from_text(MEADOW)
    draft = Draft.first(world, world.start(0))
    document = Document(replace(draft, goal=draft.goal.changed({"radius": radius, "seconds": 1})))
    document.prove(Replay.of(document.draft.level.begin()), Verdict(1, 3, 0.5))
    list(document.checking())
    assert document.wins_by_itself == warned


def test_a_change_made_elsewhere_is_kept_beside_the_editors(edit):
    game = edit()
    game.click("Race")
    (path,) = own_levels.paths()
    path.write_text(by_hand := path.read_text() + "# my note\n")
    game.click("Words")
    game.enter("Title", "Rings")
    game.enter("Title", "Hoops")
    mine, theirs = own_levels.paths()
    assert (theirs, theirs.read_text(), challenges.load(mine).scenario.title) == (path, by_hand, "Hoops")
    assert sum("both are kept" in each for each in game.toasts()) == 1


def test_quitting_during_a_test_asks_about_a_level_that_is_not_saved(edit, home):
    home.mkdir(exist_ok=True)
    (home / "levels").write_text("in the way")
    game = edit()
    game.click("Test")
    game.send(pygame.Event(pygame.QUIT))
    assert game.app.scenes.running and isinstance(game.scene, LevelEditorScene)
    assert "Save elsewhere" in game.labels()
    game.click("Leave anyway")
    assert not game.app.scenes.running


def test_quitting_during_a_test_of_a_saved_level_asks_nothing(edit):
    game = edit()
    game.click("Test")
    game.send(pygame.Event(pygame.QUIT))
    assert not game.app.scenes.running and kept()


@pytest.mark.slow
def test_the_background_check_does_not_discard_a_mark_that_is_being_typed(edit, monkeypatch):
    win(game := edit())
    monkeypatch.setattr("game.scenes.level_editor.scene.WORK_SLICE", 0)
    game.press("esc")
    game.click("Edit")
    game.click("Share")
    rect = game.find("One star").rect
    game.click((rect.right - 12, rect.top + 8))
    game.type("5")
    assert game.scene.draft.win is None
    monkeypatch.setattr("game.scenes.level_editor.scene.WORK_SLICE", 60)
    game.frames(2)
    game.type("7")
    game.press("enter")
    assert kept().thresholds[0] == 57 and game.scene.draft.win is not None


def test_the_field_holds_the_longest_briefing_that_a_file_can(edit):
    game = edit()
    game.click("Words")
    game.click("Write briefing")
    clipboard.put("a" * (MAX_TEXT - 1))
    game.press("ctrl+v", "enter")
    game.click("Write briefing")
    game.press("end")
    game.type("bc")
    game.press("enter")
    assert kept().scenario.about == "a" * (MAX_TEXT - 1) + "b"


def test_a_level_is_painted_and_won_and_keeps_its_paint(edit):
    game = edit()
    game.click("Build")
    game.press("b")
    game.drag(pixel(game, (0.3, 0.5)), pixel(game, (0.7, 0.5)))
    game.slide("Regrowth", 0.2)
    game.press("ctrl+z")
    assert game.scene.state.layers[0].growth == 0.1
    shown = game.scene.state.cells["grass"].values.copy()
    game.click("Level")
    mark = win(game)
    level = kept()
    assert shown.any()
    assert (level.begin().state.cells["grass"].values == shown).all()
    assert verdict_of_solution(level).mark == mark


def test_a_puzzle_whose_species_eat_grass_shows_its_paths(edit):
    world = '[world]\nboids = 0\n[[emitters]]\nkind = "fountain"\nposition = [0.5, 0.8]'
    game = edit(Simulation(scenarios.from_text(world), seed=3))
    game.click("Building puzzle")
    game.click("Build")
    game.press("b")
    game.click(game.in_view())
    game.click("Test")
    game.click("Start")
    while not game.scene.mode._preview.paths:  # the forecast is spread over several frames
        game.frames()
    assert game.scene.state.species[0].eats
    assert len(game.scene.mode._preview.paths[0]) > 10
