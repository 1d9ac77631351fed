"""The rows that are made from declared settings."""

from unittest import mock

import pytest

from tests.ui.workbench import Knobs


@pytest.mark.parametrize(
    ("label", "name"), [("Gravity", "gravity"), ("Boids", "boids"), ("Sensing range", "sensing_range")]
)
def test_a_slider_reaches_both_ends_of_its_range(game, label, name):
    declared = Knobs.declared()[name]
    for share, end in ((0, declared.low), (1, declared.high)):
        game.slide(label, share)
        assert getattr(game.scene.knobs, name) == end


def test_a_drag_is_one_gesture_and_lands_on_a_round_figure(game):
    game.slide("Cohesion", 0.5)
    first, *changes, last = game.scene.changes
    assert (first, set(changes), last) == (True, {"cohesion"}, False)
    assert game.scene.knobs.cohesion == pytest.approx(1.5, abs=0.02) == round(game.scene.knobs.cohesion, 2)


def test_touching_a_handle_changes_nothing(game):
    game.slide("Cohesion", 0.1)
    assert game.scene.changes == [True, False]


@pytest.mark.parametrize(
    ("label", "typed", "name", "value"),
    [
        ("Gravity", "-0.5", "gravity", -0.5),
        ("Gravity", " 0,125 ", "gravity", 0.125),
        ("Cohesion", "1,250", "cohesion", 1.25),
        ("Boids", "10,000", "boids", 10_000),
        ("Field of view", "90°", "field_of_view", 90),
        ("Tint", "#00ff7f", "tint", "#00FF7F"),
    ],
)
def test_a_value_can_be_typed(game, label, typed, name, value):
    game.enter(label, typed)
    assert getattr(game.scene.knobs, name) == value


@pytest.mark.parametrize(("typed", "shown"), [("0.00005", "0.00005"), ("-0.0000123456", "-0.0000123")])
def test_a_tiny_value_is_a_plain_decimal_on_the_slider_and_in_its_box(game, typed, shown):
    game.enter("Gravity", typed)
    slider = game.find("Gravity")
    assert slider.control.shown() == shown
    with mock.patch.object(game.ui, "edit", wraps=game.ui.edit) as edit:
        game.click((slider.rect.right - 12, slider.rect.top + 8))
    assert edit.call_args.args[2] == typed


@pytest.mark.parametrize("typed", ["nan", "4", "much", "1e999"])
def test_a_bad_value_is_refused_with_the_range(game, typed):
    game.enter("Cohesion", typed)
    assert game.scene.knobs == Knobs()
    assert "from 0 to 3" in game.toasts()[0]


def test_a_slider_over_a_list_takes_nothing_else(game):
    game.click("World")
    game.slide("Boids", 0.45)
    assert game.scene.knobs.boids == 5
    game.enter("Boids", "6")
    assert game.scene.knobs.boids == 5
    assert "2, 5, 600" in game.toasts()[0]


def test_defaults_undoes_every_kind_of_change_as_one_gesture(game):
    game.click("Field")
    game.click("Trails")
    game.click("Tint")
    game.slide("Hue", 0.4)
    game.slide("Agility", 1)
    changed = {name for name, value in game.scene.knobs.values().items() if value != Knobs().values()[name]}
    assert changed == {"edges", "trails", "tint", "agility"}
    game.scene.changes.clear()
    game.click("Defaults")
    assert game.scene.knobs == Knobs()
    assert [each for each in game.scene.changes if isinstance(each, bool)] == [True, False]


def test_advanced_settings_are_folded_away_until_asked_for(game):
    assert ("More" in game.labels(), "Puff" in game.labels()) == (True, False)
    game.click("More")
    game.click("World")
    game.click("Species")
    assert "Puff" in game.labels()
    game.slide("Puff", 1)
    game.click("More")
    assert (game.scene.knobs.stamina, "Puff" in game.labels()) == (9, False)


def test_the_colour_picker_reaches_pure_red_and_keeps_its_hue_through_black(game):
    assert "Hue" not in game.labels()
    game.click("Tint")
    game.slide("Hue", 0)
    game.slide("Saturation", 1)
    assert game.scene.knobs.tint == "#FF0000"
    game.enter("Hue", "120")
    game.slide("Brightness", 0)
    assert game.scene.knobs.tint == "#000000"
    game.slide("Brightness", 1)
    assert game.scene.knobs.tint == "#00FF00"
    game.enter("Hex", "0000ff")
    assert (game.scene.knobs.tint, game.find("Hue").control.shown()) == ("#0000FF", "240°")
    game.enter("Hex", "blue-ish")
    assert (game.scene.knobs.tint, "#FFC857" in game.toasts()[0]) == ("#0000FF", True)


def test_a_row_follows_a_change_made_elsewhere(game):
    def picture():
        return game.app.shell.screen.subsurface(game.find("Cohesion").rect).copy().get_buffer().raw

    before = picture()
    game.scene.knobs = Knobs(cohesion=2)
    game.frames(6)
    assert picture() != before
    game.scene.knobs = Knobs()
    game.frames(6)
    assert picture() == before


def test_the_scrub_bar_and_the_speed_buttons(game):
    game.slide("Timeline", 1)
    assert game.scene.ticks == 1000
    for _ in range(5):
        game.click("Faster")
    game.frames(10)
    assert game.scene.ticks == 1080
    game.click("8×")
    game.press("[", "[", "[")
    game.frames(40)
    assert game.scene.ticks == 1090
