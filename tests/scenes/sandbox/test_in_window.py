"""The sandbox in a real window, with real key presses and clicks."""

import signal

import pytest
from pytest import approx

from game.storage.flock import saves, shelf
from tests.window import window  # noqa: F401 (a fixture)


@pytest.mark.slow
def test_the_arena_is_played_from_the_menu_to_quitting(window):  # noqa: F811
    game = window(watch={"tick": "app.scene.state.tick", "counts": "app.scene.state.counts()"})
    game.click("Boids arena")
    game.wait(lambda state: state["scene"] == "SandboxScene" and state["tick"] > 10)

    game.press("space")
    paused_at = game.wait(lambda state: state["paused"])["tick"]
    assert game.frames(5)["tick"] == paused_at
    game.click("Step")
    game.press("period")
    game.wait(lambda state: state["tick"] == paused_at + 2)

    game.click("Reset")
    assert game.wait(lambda state: state["tick"] == 0)["counts"] == {"red": 200, "blue": 200, "green": 200}

    game.press("2")
    game.click(game.in_view(0.2, 0.3))
    game.wait(lambda state: state["counts"]["red"] == 225)

    game.resize(960, 600)
    game.click("×100")
    game.click(game.in_view(0.8, 0.3))
    game.wait(lambda state: state["counts"]["red"] == 325)
    game.resize(1500, 900)
    game.click("Step")
    last = game.wait(lambda state: state["tick"] == 1)

    assert (game.quit(), game.errors) == (0, "")
    assert saves.load(shelf.entries()[0].path).simulation.state.counts() == last["counts"]


@pytest.mark.slow
def test_an_emitter_is_placed_aimed_moved_and_removed(window):  # noqa: F811
    watch = {
        "emitters": "len(app.scene.state.emitters)",
        "kind": "app.scene.state.emitters[-1].kind",
        "direction": "app.scene.state.emitters[-1].direction",
        "pixel": "app.scene.workspace.view.to_screen(app.scene.state.emitters[-1].position)",
    }
    game = window("play", "particles", watch=watch)
    before = game.state["emitters"]
    left, top, *_ = game.state["view"]

    game.press("7", "7", "7")  # from the fountain, past fire and smoke
    game.drag((left + 400, top + 200), (left + 480, top + 120))
    placed = game.wait(lambda state: state["emitters"] == before + 1 and state["direction"] == approx(-45, abs=1))
    assert (placed["kind"], placed["pixel"]) == ("sparks", approx([400, 200], abs=1))

    game.press("1")
    game.drag((left + 400, top + 200), (left + 600, top + 100))
    game.wait(lambda state: state["pixel"] == approx([600, 100], abs=1))

    game.click((left + 600, top + 100), button=3)
    game.wait(lambda state: state["emitters"] == before)
    assert (game.quit(), game.errors) == (0, "")


@pytest.mark.slow
def test_a_machine_is_found_again_after_its_terminal_was_closed(window):  # noqa: F811
    watch = {"things": "[each.kind_name for each in app.scene.state.entities.values()]"}
    game = window("play", "empty", watch=watch)
    game.press("6")
    game.drag(game.in_view(0.3, 0.6), game.in_view(0.5, 0.7))
    game.press("7")
    game.click(game.in_view(0.3, 0.3))
    game.wait(lambda state: state["things"] == ["wall", "fountain"])
    game.process.send_signal(signal.SIGHUP)
    assert (game.process.wait(60), game.errors) == (0, "")
    game = window(watch=watch)
    game.click("Library")
    game.click("Empty world")
    assert game.wait(lambda state: state["things"])["things"] == ["wall", "fountain"]
