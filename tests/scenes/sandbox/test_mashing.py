"""Seeded button mashing: no order of inputs may crash the scene, or leave a log that does not replay."""

import random

import pytest

KEYS = (*"123456789", *",.,.fprb", "space", "ctrl+z", "delete", "home", "end", "tab", "[", "]")
SPARED = {
    "Menu",
    "Picture",
    "Record",
    "Full screen",
    "Save",
    "Open",
    "Export",
    "Boids",
    "Rate",
    "Stars",
    "Help",
}


def mash(game, luck, moves):
    """Buttons go down and come up at random, so keys and panel changes fall in the middle of drags."""

    def anywhere():
        if luck.random() < 0.6:
            entities = [each.position for each in game.state.entities.values()]
            pixel = entities and luck.random() < 0.4 and game.view.to_screen(luck.choice(entities))
            return (pixel[0], pixel[1] + game.ui.view.y) if pixel else game.in_view(luck.random(), 0.8 * luck.random())
        return luck.choice([label for label in game.labels() if label not in SPARED])

    acts = (
        lambda: game.down(anywhere()),
        lambda: game.up(anywhere()),
        lambda: game.move(anywhere()),
        lambda: game.click(anywhere()),
        lambda: game.click(anywhere(), button=3),
        lambda: game.wheel(game.in_view(luck.random(), 0.3), luck.choice((-3, 3))),
        lambda: game.press(luck.choice(KEYS)),
        lambda: game.press(luck.choice(KEYS)),
        lambda: game.run(3),
    )
    for _ in range(moves):
        luck.choice(acts)()


@pytest.mark.parametrize(("what", "boids"), [("arena", 40), ("particles", 0), ("skywar", 40)])
@pytest.mark.slow
def test_whatever_is_done_replays_to_the_same_state(play, what, boids):
    game = play(what, size=(960, 600), boids=boids)
    mash(game, random.Random(1), 200)
    game.ui.events.release_all()
    while game.ui.blocked:
        game.frames()
    simulation = game.simulation
    simulation.seek(simulation.timeline.end)
    end = simulation.state_hash()
    del simulation.timeline.keyframes[1:]
    simulation.seek(simulation.timeline.start)
    simulation.seek(simulation.timeline.end)
    assert simulation.state_hash() == end
