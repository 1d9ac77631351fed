"""A machine is built in a real window, with the real keyboard, mouse and clipboard."""

import pytest

from tests.window import window  # noqa: F401 (a fixture)


@pytest.mark.slow
def test_a_machine_is_built_lost_by_a_slip_brought_back_and_copied(window):  # noqa: F811
    game = window("play", "empty", watch={"things": "[each.kind_name for each in app.scene.state.entities.values()]"})
    machine = ["wall", "fountain", "fan", "drain", "portal"]
    for keys, start, end in [
        ("6", (0.2, 0.6), (0.4, 0.65)),
        ("7", (0.1, 0.5), (0.16, 0.35)),
        ("9", (0.3, 0.25), (0.42, 0.25)),
        ("9", (0.45, 0.4), (0.48, 0.4)),
        ("9", (0.3, 0.5), (0.15, 0.12)),
    ]:
        game.press(keys)
        game.drag(game.in_view(*start), game.in_view(*end), steps=2)
    game.wait(lambda state: state["things"] == machine)

    game.press("1")
    game.drag(game.in_view(0.03, 0.03), game.in_view(0.6, 0.75), steps=2)
    game.press("ctrl+c", "Delete")
    game.wait(lambda state: state["things"] == [])
    game.press("ctrl+z")
    game.wait(lambda state: state["things"] == machine)
    game.move(game.in_view(0.75, 0.45))
    game.press("ctrl+v", "e", "ctrl+z", "ctrl+z")
    game.wait(lambda state: state["things"] == machine)
    game.press("ctrl+shift+z")
    game.wait(lambda state: state["things"] == 2 * machine)
    assert (game.quit(), game.errors) == (0, "")
