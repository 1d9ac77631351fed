"""The Library and Continue, on a computer whose clock is wrong."""

import time

from game.scenes.menu import MenuScene
from game.storage.flock import shelf
from tests.sandbox import play  # noqa: F401 (a fixture)


def test_continue_opens_the_last_world_after_the_clock_is_set_back(play, monkeypatch):  # noqa: F811
    monkeypatch.setattr(shelf, "MOST_UNNAMED", 1)
    now = time.time()
    for rocks in (1, 2):
        monkeypatch.setattr(time, "time", lambda rocks=rocks: now - rocks * 10**7)
        game = play()
        game.take("Rock")
        for index in range(rocks):
            game.click(game.at(0.3 + 0.4 * index, 0.5))
        game.app.scenes.quit()
    game = play(MenuScene())
    game.click("Continue")
    assert len(game.state.entities) == 2
