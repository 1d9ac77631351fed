"""In a flight, the clicks and keys of play do nothing but play: on cards, over the bars and to the camera."""

from unittest import mock

import pygame
import pytest

from game.arcade import score_attack
from game.arcade.onslaught import referee
from game.arcade.places import ENTRY_POINTS
from game.render.hud import Hud
from game.scenes.arcade.challenge import challenge_scene
from game.scenes.arcade.modes.classic import classic_scene
from game.scenes.arcade.modes.onslaught import onslaught_scene
from game.scenes.scene import Scene
from game.ui.input.card_guard import GUARD_TIME, LONGEST_GUARD
from tests.scenes.arcade.games import LEVELS
from tests.ui.input.test_gamepad import button

GAMES = ["onslaught", "classic", "fog-run"]
PRESSES = {  # each is given the game, and the place of the card's first button
    "click": lambda game, place: game.click(place),
    "pad": lambda game, place: button(game, "A"),
    "enter": lambda game, place: game.press("enter"),
}


@pytest.fixture
def fly(play):
    """`fly(name)` opens a game or a challenge, and plays its countdown and its first tick."""

    def fly(name, size=(1280, 720)):
        make = {"onslaught": onslaught_scene, "classic": classic_scene}.get(name)
        game = play(make(seed=3) if make else challenge_scene(LEVELS[name], Scene()), size)
        if not make:
            game.click("Start")
        game.scene.playback.paused = False
        game.run(game.scene.time.countdown + 1)
        return game

    return fly


def until_a_card(game):
    while not game.ui.dialog:
        game.scene.tick()
    game.send()
    return game.ui.dialog


def end_the_wave(game):
    rules = game.scene.mode.game
    rules.began_at = game.state.tick + 1 - 60 * rules.wave.seconds
    return until_a_card(game)


def lose(game):
    """Take the last life, or let a challenge's time run out."""
    if hasattr(game.scene.mode, "game"):
        game.scene.mode.game.lives = 0
    else:
        game.state.tick = 60 * game.scene.mode.challenge.goal.seconds
    game.run(2)
    assert game.scene.mode.is_over()


@pytest.mark.parametrize("way", PRESSES)
def test_an_upgrade_is_not_taken_before_it_has_been_seen(fly, way):
    game = fly("onslaught")
    card = end_the_wave(game)
    rules = game.scene.mode.game
    first = rules.offer[0]
    place = game.place(card.buttons[0].label)
    PRESSES[way](game, place)
    game.press("right", "space")
    assert (game.ui.dialog, rules.upgrades) == (card, [])
    game.send(seconds=GUARD_TIME)
    PRESSES[way](game, place)
    assert rules.upgrades == [first] and game.scene.time.countdown > 0


def test_a_card_waits_for_mashing_to_stop_but_not_for_ever(fly):
    game = fly("onslaught")
    end_the_wave(game)
    presses = 0
    while game.ui.dialog and presses < 20:
        game.send(seconds=0.25)
        game.press("space")
        presses += 1
    assert presses == LONGEST_GUARD / 0.25


def test_a_number_key_takes_an_upgrade_at_once(fly):
    game = fly("onslaught")
    end_the_wave(game)
    game.press("2")
    assert len(game.scene.mode.game.upgrades) == 1


@pytest.mark.parametrize("name", GAMES)
def test_a_lost_run_is_not_restarted_or_left_by_play_input_but_r_is_quick(fly, name):
    game = fly(name)
    scene = game.scene
    lose(game)
    card = until_a_card(game)
    place = game.place(card.buttons[0].label)
    for press in PRESSES.values():
        press(game, place)
    button(game, "B")
    assert (game.scene, game.ui.dialog) == (scene, card)
    game.press("r")
    assert (game.ui.dialog, game.state.tick) == (None, 0)


@pytest.mark.parametrize("label", ["Retry", "Menu"])
def test_a_boost_click_on_the_top_bar_just_after_a_loss_shows_the_result(fly, label):
    game = fly("classic")
    lose(game)
    game.click(label)
    assert game.ui.dialog.title == "Game over"


def test_the_card_that_a_lost_focus_opens_ignores_a_boost_click(fly):
    game = fly("classic")
    game.send(pygame.Event(pygame.WINDOWFOCUSLOST))
    game.click("Retry")
    assert (game.ui.dialog.title, game.state.tick) == ("Paused", 1)


@pytest.mark.slow
@pytest.mark.parametrize("name", GAMES)
def test_no_click_on_the_top_bar_ends_the_run(fly, name):
    game = fly(name)
    run = game.simulation
    places = [each.rect.center for each in game.ui.panels[0].elements]
    assert game.place("Retry") in places
    for place in places:
        game.click(place)
        game.click(place)
        if game.ui.dialog:
            game.press("esc")
        assert game.simulation is run and not game.scene.playback.paused


@pytest.mark.parametrize("name", GAMES)
def test_r_asks_and_a_second_r_retries(fly, name):
    game = fly(name)
    game.press("r")
    assert (game.ui.dialog.title, game.state.tick) == ("Paused", 1)
    game.press("r")
    assert (game.ui.dialog, game.state.tick, game.scene.playback.paused) == (None, 0, False)


def test_the_mouse_can_pause_and_retry(fly):
    game = fly("onslaught")
    game.click("Pause")
    game.click("Retry")
    assert (game.ui.dialog, game.state.tick) == (None, 0)


@pytest.mark.parametrize("label", ["Score", "Retry"])
def test_steering_goes_on_over_the_top_bar(fly, label):
    game = fly("onslaught")
    x, y = game.place(label)
    game.move((x + 20, y))
    game.move((x, y))
    toward = ((x, y) - game.at_boid(0)).normalize()
    game.run(1)
    assert game.commands[-1].direction == pytest.approx(tuple(toward), abs=0.05)


def test_a_click_on_a_counter_boosts(fly):
    game = fly("onslaught")
    game.down("Score")
    game.run(2)
    assert game.state.pilot.boosting


def test_a_counter_shows_no_tooltip_to_a_pilot_who_steers_over_it(fly):
    game = fly("onslaught")
    game.move("3 lives")
    assert game.ui.router.hovered is None


@pytest.mark.parametrize(
    ("name", "label"), [("onslaught", "Best scores"), ("classic", "Best scores"), ("fog-run", "Goal"), ("classic", "")]
)
def test_a_countdown_follows_every_card(fly, name, label):
    game = fly(name)
    if label:
        game.click(label)
    else:
        game.press("f1")
    game.press("esc")
    game.run(60)
    assert (game.ui.dialog, game.state.tick) == (None, 1)
    game.run(1)
    assert game.state.tick == 2


@pytest.mark.parametrize("name", [*GAMES, pytest.param("ring-road", marks=pytest.mark.slow)])
def test_the_mouse_cannot_move_the_camera(fly, name):
    game = fly(name)
    game.scene.playback.paused = True

    def picture():
        """Where the pilot and a place beside it are drawn, once the camera has come to rest."""
        for _ in range(20):
            game.view.update(1)
        position = game.state.boids.position[0]
        return [*game.at(*position.tolist()), *game.at(*(position + 0.01).tolist())]

    before = picture()
    game.wheel(game.in_view(0.9, 0.9), 8)
    game.drag(game.in_view(0.9, 0.9), game.in_view(0.2, 0.2), button=2)
    assert picture() == pytest.approx(before, abs=0.5)


@pytest.mark.parametrize("size", [(1280, 720), (960, 600)])
@pytest.mark.parametrize(
    ("name", "points", "radius"),
    [
        ("onslaught", ENTRY_POINTS, referee.GATE_RADIUS),
        ("classic", score_attack.ENTRANCES, score_attack.GATE_RADIUS),
    ],
)
def test_the_gauges_and_the_combo_cover_no_entrance(fly, size, name, points, radius):
    game = fly(name, size)
    rules = game.scene.mode.game
    rules.combo = 3
    rules.double_ends = rules.combo_ends = 100
    with mock.patch.object(Hud, "_show") as show:
        game.send()
    low = [call.args[1] for call in show.call_args_list if call.args[1].top > game.ui.view.height / 2]
    assert len(low) == (4 if name == "onslaught" else 2)
    width, height = game.state.size
    for x, y in points:
        for degrees in range(0, 360, 15):
            rim = pygame.Vector2(x * width, y * height) + pygame.Vector2(radius, 0).rotate(degrees)
            assert not any(place.collidepoint(game.view.to_screen(tuple(rim))) for place in low)


def test_a_card_at_the_very_end_of_a_countdown_is_followed_by_a_whole_one(fly):
    game = fly("classic")
    game.press("f1", "esc")
    game.run(59)
    game.press("f1", "esc")
    game.run(60)
    assert game.state.tick == 1
