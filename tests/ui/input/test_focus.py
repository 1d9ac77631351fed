"""Playing with no mouse."""

from game import ui
from tests.driver import reachable_controls


def go_to(game, label):
    game.press("k")
    for _ in range(80):
        if game.ui.focused.control.label == label:
            return
        game.press("k")
    raise AssertionError(f"the focus never reached {label}")


def test_the_focus_visits_every_control_and_brings_it_into_sight(game):
    wanted = {element: panel for panel, element in reachable_controls(game.ui) if element.control.takes_focus}
    seen = set()
    for _ in wanted:
        game.press("f6")
        seen.add(game.ui.focused)
        assert wanted[game.ui.focused].rect.contains(game.ui.focused.rect)
    assert seen == set(wanted)


def test_a_slider_is_nudged_and_typed_over(game):
    go_to(game, "Alignment")
    game.press("right")
    assert game.scene.knobs.alignment == 1.65
    game.hold("right")
    game.frames(10, seconds=0.1)
    game.release("right")
    assert game.scene.knobs.alignment > 2
    game.press("down", "enter")
    game.type("0.25")
    game.press("enter")
    assert game.scene.knobs.separation == 0.25


def test_a_slider_with_few_values_moves_by_one(game):
    game.click("World")
    go_to(game, "Boids")
    game.press("left")
    assert game.scene.knobs.boids == 5


def test_the_focus_outlasts_a_rebuild_and_other_keys_keep_their_meaning(game):
    scene = game.scene
    go_to(game, "Reset")
    game.press("space", "tab", "tab")
    assert (scene.playback.paused, scene.fired) == (True, [])
    go_to(game, "Reset")
    game.ui.refresh()
    game.press("x", "enter", "esc", "enter")
    assert (scene.fired, game.scene, game.ui.focused) == (["reset"], scene, None)


def test_arrows_scroll_a_card_that_has_nothing_to_focus(game):
    game.ui.open(ui.Dialog("Long", [ui.Text(f"line {each}") for each in range(40)], [ui.Button("Close", print)]))
    game.press(*["down"] * 12)
    column = game.ui.panels[-1]
    assert column.rect.contains(next(each for each in column.elements if each.control.label == "line 39").rect)
