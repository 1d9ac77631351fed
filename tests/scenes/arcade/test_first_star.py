"""A new player's first star, in the real window."""

import pytest

from tests.window import window  # noqa: F401

WATCH = {
    "hindmost": "app.scene.state.boids.position[app.scene.state.boids.position[:, 0].argmin()].tolist()",
    "origin": "app.scene.workspace.view.camera.origin",
    "scale": "app.scene.workspace.view.camera.scale",
    "pen": "app.scene.mode.challenge.goal.places[0]",
    "stars": "app.scene.cards[0].stars",
    "earned": "app.scene.mode.referee.verdict.stars",
}
LEAD = 0.22  # world units that the lure is held ahead of the hindmost boid


@pytest.mark.slow
def test_the_first_challenge_is_won_and_its_star_is_there_after_a_restart(window):  # noqa: F811
    def open_levels():
        game = window(watch=WATCH)
        game.click("Challenges")
        return game, game.wait(lambda state: state["scene"] == "LevelsScene")["stars"]

    game, stars = open_levels()
    assert stars == 0
    game.click("1. Round-up")
    game.click("Start")
    game.move(game.in_view(0.3, 0.5))
    game.press_button()
    while not (state := game.state)["dialog"]:
        boid = complex(*state["hindmost"])
        pen = complex(*state["pen"])
        lure = boid + (pen - boid) * min(LEAD / abs(pen - boid), 1)
        pixel = complex(*state["view"][:2]) + complex(*state["origin"]) + lure * state["scale"]
        game.move((pixel.real, pixel.imag))
    game.release_button()
    assert state["earned"] >= 1, state["dialog"]
    assert game.quit() == 0 and game.errors == ""
    assert open_levels()[1] == state["earned"]
