"""The menu in a real window, with real key presses and clicks."""

import pytest

from tests.window import window  # noqa: F401 (a fixture)


@pytest.mark.slow
def test_the_menu_the_options_and_quitting_work_in_a_real_window(window):  # noqa: F811
    watch = {"tick": "app.scene.backdrop.view.simulation.tick", "options": "app.shell.preferences.options.values()"}
    game = window(watch=watch)
    game.wait(lambda state: state["scene"] == "MenuScene" and state["tick"] > 10)

    game.resize(960, 600)
    game.click("Options")
    left, top, width, _ = game.state["controls"]["Volume"]["rect"]
    game.click((left + width - 12, top + 8))
    game.type("m")  # outside a text field, this key would mute the sound
    game.press("BackSpace")
    game.type("0,25")
    game.press("Return", "Escape")
    game.wait(lambda state: state["dialog"] is None)

    game.move((950, 10))
    game.press("Escape")
    game.wait(lambda state: state["dialog"] == "Leave Flockyard?")
    assert game.quit() == 0

    game = window(watch=watch)
    assert (game.state["options"]["volume"], game.state["options"]["mute"]) == (0.25, False)
    game.press("Down", "Return")
    game.wait(lambda state: state["scene"] == "BugScene")
    assert (game.quit(), game.errors) == (0, "")
