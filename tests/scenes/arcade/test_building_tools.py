"""A puzzle's wires, paint, taps, settings and no-build zones, worked with the mouse."""

import itertools
import math
from dataclasses import replace

import pygame
import pytest

from game.arcade.bots.builds import BUILDS
from game.arcade.bots.pieces import Wire
from game.arcade.challenge import players_build
from game.arcade.no_build import path_in_world
from game.arcade.players_build import Connection
from game.cli.solve import solve
from game.scenes.arcade import paths
from game.scenes.arcade.challenge import challenge_scene
from game.scenes.arcade.levels import LevelsScene
from game.storage.toml import challenges
from tests.arcade.workshop import WORKSHOP
from tests.sandbox import to_the_end

LEVEL = challenges.from_text(WORKSHOP)
KEYS = {tool.kind: str(number) for number, tool in enumerate(LEVEL.tools, 1)}
CLOCK = (0.3, 0.1)
OPEN_RELAY = (0.2, 0.4)
DRAIN = (0.5, 0.7)
GOAL = (0.8, 0.85)


@pytest.fixture
def workshop(play):
    def start(level=LEVEL):
        game = play(challenge_scene(level, LevelsScene()))
        game.click("Start")
        return game

    return start


def use(game, kind, *places):
    """Choose a tool, and then click one place or drag from one to another."""
    game.press(KEYS[kind])
    game.drag(game.at(*places[0]), game.at(*places[-1]))


def build(game):
    return players_build(game.simulation)


def test_a_clock_and_a_wire_win_the_puzzle(workshop):
    game = workshop()
    use(game, "clock", CLOCK)
    use(game, "wire", CLOCK, OPEN_RELAY)
    assert "Sand" in game.labels() and to_the_end(game) == "Perfect"


def test_the_players_wire_can_be_inverted_and_removed_but_not_the_levels(workshop):
    game = workshop()
    use(game, "wire", DRAIN, OPEN_RELAY)
    for place in ((0.35, 0.55), (0.3, 0.4)):  # on the player's wire, and on the level's
        game.click(game.at(*place))
    assert build(game).wires == (Connection(2, 4, inverted=True),)
    for place in ((0.35, 0.55), (0.3, 0.4)):
        game.click(game.at(*place), button=3)
    assert not build(game) and game.state.entities == LEVEL.begin().state.entities


def test_a_wire_is_refused_by_the_goals_relay_and_taken_by_a_whole_drawn_wall(workshop):
    game = workshop()
    use(game, "wire", OPEN_RELAY, GOAL)
    assert "takes no wires" in game.toasts()[-1] and not build(game)
    use(game, "wire", DRAIN, (1.75, 0.55))
    assert [game.state.entities[id].wires for id in (5, 6)] == [(2,), (2,)]
    assert "3 Wire (1 left)" in game.labels()


def test_the_wire_tool_does_not_offer_a_sealed_source(workshop):
    game = workshop(challenges.from_text(WORKSHOP.replace("open = [1, 4, 6]", "open = [4]\nsealed = [2]")))
    use(game, "wire", DRAIN, OPEN_RELAY)
    assert "can start there" in game.toasts()[-1] and "drain" not in game.scene.hint()
    for place, hovered in ((DRAIN, None), (GOAL, 3)):
        game.move(game.at(*place))
        assert game.scene.highlights().hovered == hovered


def test_a_stroke_runs_out_and_a_right_click_takes_it_back(workshop):
    game = workshop()
    use(game, "paint", (0.7, 0.2), (1.6, 0.2))
    (stroke,) = build(game).strokes
    length = sum(itertools.starmap(math.dist, itertools.pairwise(path_in_world(stroke, game.state.size))))
    assert length == pytest.approx(0.5, abs=0.005) and not game.toasts()
    use(game, "paint", (0.7, 0.5))
    use(game, "paint", (0.9, 0.5))
    assert "no stroke left" in game.toasts()[-1]
    game.press(KEYS["wall"])
    for place in ((1.8, 0.1), (0.7, 0.5)):  # the level's paint, and the player's
        game.click(game.at(*place), button=3)
    assert build(game).strokes == (stroke,) and len(game.state.strokes) == 2


def test_a_zone_refuses_a_part_and_says_why(workshop):
    game = workshop()
    use(game, "clock", (1.3, 0.6))
    assert "hatched zone" in game.toasts()[-1] and not build(game)
    assert not game.scene.highlights().all_ghosts


def test_a_part_can_be_dragged_across_a_zone_but_not_left_in_it(workshop):
    game = workshop()
    use(game, "clock", (1.1, 0.7))
    use(game, "clock", (1.1, 0.7), (1.5, 0.7))
    assert build(game).parts[0].position == pytest.approx((1.5, 0.7), abs=0.003)
    use(game, "clock", (1.5, 0.7), (1.3, 0.7))
    assert build(game).parts[0].position[0] > 1.4


def test_a_stroke_stops_at_a_zone(workshop):
    game = workshop()
    use(game, "paint", (1.05, 0.6), (1.5, 0.6))
    (stroke,) = build(game).strokes
    assert 1.1 < path_in_world(stroke, game.state.size)[-1][0] < 1.2 - stroke.radius


def test_a_slider_sets_a_clock_within_its_budget_while_the_puzzle_runs(workshop):
    game = workshop()
    use(game, "clock", CLOCK)
    for share, period in ((1, 8), (0, 1)):
        game.run(5)
        game.slide("Period", share)
        assert (build(game).parts[0].period, game.state.tick) == (period, 0)
    game.press("ctrl+z")
    assert build(game).parts[0].period == 8


def test_the_options_belong_to_the_part_that_was_touched_last(workshop):
    game = workshop(challenges.from_text(WORKSHOP.replace("delay = 3", "delay = 3\ncount = 2")))
    use(game, "relay", (0.9, 0.2))
    use(game, "relay", (1.1, 0.2))
    game.click("Hold")
    use(game, "clock", CLOCK)
    game.click(game.at(0.9, 0.2))  # the clock tool is spent, so this chooses the relay tool
    game.run(5)
    game.click("Toggle")
    game.enter("Delay", "2")
    assert [(each.mode, each.delay) for each in build(game).parts[:2]] == [("toggle", 2), ("hold", 0)]


def test_a_part_with_two_wires_can_need_either(workshop):
    game = workshop()
    use(game, "wall", (0.8, 0.2), (1.1, 0.2))
    for source in (DRAIN, OPEN_RELAY):
        use(game, "wire", source, (0.95, 0.2))
    game.press(KEYS["wall"])
    game.click("Any wire")
    assert (build(game).parts[0].needs, len(build(game))) == ("any", 3)


def test_a_tap_is_aimed_by_the_drag_that_places_it(workshop):
    game = workshop()
    use(game, "tap", (1.0, 0.3), (0.9, 0.2))
    (tap,) = build(game).parts
    assert (tap.direction, tap.supply, tap.liquid) == (pytest.approx(-135, abs=2), 20, True) and not game.toasts()


@pytest.mark.slow
def test_wires_and_paint_outlast_a_retry_an_undo_the_solution_and_leaving(workshop, monkeypatch):
    monkeypatch.setitem(BUILDS, LEVEL.name, [Wire(2, 4, inverted=True), Wire(3, 5)])
    level = replace(LEVEL, goal=LEVEL.goal.changed({"seconds": 2}))
    game = workshop(level := level.proved_by(solve(level)))
    use(game, "clock", CLOCK)
    use(game, "wire", CLOCK, (1.65, 0.5))
    game.run(5)
    use(game, "paint", (0.7, 0.2), (1.0, 0.2))
    mine = build(game)
    assert [len(mine.parts), len(mine.wires), len(mine.strokes)] == [1, 1, 1]
    game.press("ctrl+z")
    assert build(game) == replace(mine, strokes=())
    game.press("ctrl+y", "r")
    assert build(game) == mine
    game.run(125)
    game.click("Solution")
    assert len(build(game).wires) == 2
    game.press("esc")
    assert build(game) == mine
    game.click("Start")
    game.press("esc")
    assert build(workshop(level)) == mine


def test_a_live_level_hands_out_a_button_that_can_be_wired_and_pressed(workshop):
    live = WORKSHOP.replace("by_parts = true", "").replace('kind = "portal"', 'kind = "button"')
    game = workshop(challenges.from_text(live))
    use(game, "portal", CLOCK)  # the button has the portal's key
    use(game, "wire", CLOCK, OPEN_RELAY)
    assert 1 not in game.state.off
    game.scene.playback.paused = False
    game.click(game.at(*CLOCK))
    game.run(3)
    assert 1 in game.state.off


def test_zones_and_sockets_are_drawn_and_nothing_else_changes(workshop):
    def picture(level):
        game = workshop(level)
        game.send()
        return game, pygame.surfarray.array3d(game.app.shell.screen).astype(int)

    closed = challenges.from_text(WORKSHOP.replace("open = [1, 4, 6]", ""))
    _, bare = picture(replace(closed, no_build=()))
    game, marked = picture(LEVEL)

    def change_round(x, y):
        across, down = map(round, game.at(x, y))
        return abs(marked - bare)[across - 10 : across + 10, down - 10 : down + 10].max()

    assert 5 < change_round(1.3, 0.6) < 50 and 5 < change_round(0.4, 0.7) < 50
    assert change_round(0.55, 0.4) > 100 and change_round(1.0, 0.6) == 0


def test_the_dots_keep_up_with_a_door_that_a_clock_works(workshop, monkeypatch):
    game = workshop(replace(LEVEL, goal=LEVEL.goal.changed({"hold": 60})))
    use(game, "clock", CLOCK)
    use(game, "wire", CLOCK, OPEN_RELAY)
    preview = game.scene.mode._preview
    for ticks in (10, 60):  # the door is open, and then shut
        game.run(ticks)
        for _ in range(2):  # an older forecast may have to be finished first
            game.send()
            while preview._work:
                game.send()
    monkeypatch.setattr(paths, "forecasting", None)  # it must not be needed again
    game.run(60)
    assert max(y for _, y in preview.paths[0]) > 0.6


def test_a_thing_of_the_levels_does_not_hide_the_sensor_that_lies_over_it(workshop):
    game = workshop()
    on_the_wall = (1.65, 0.5)
    use(game, "sensor", on_the_wall)
    use(game, "wire", on_the_wall, OPEN_RELAY)
    assert build(game).wires == (Connection(-1, 4),)
    use(game, "sensor", on_the_wall, (1.7, 0.5))
    assert build(game).parts[0].position == pytest.approx((1.7, 0.5), abs=0.003)
    game.click(game.at(1.72, 0.52), button=3)
    assert not build(game) and not game.toasts()
