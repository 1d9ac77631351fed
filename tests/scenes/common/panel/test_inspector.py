"""The selected boid's page, in worlds where boids are born, die and remember."""

import numpy as np
from pytest import approx

from game.sim.editing.commands import AddBoids, Place
from game.sim.entities import Lure
from game.sim.model.population import GENE, GENERATION, MEMORY


def one_selected(play, **values):
    game = play(**values)
    game.given(AddBoids("red", np.float32([(0.75, 0.25)]), np.float32([2.0])))
    game.click(game.at(0.75, 0.25))
    return game


def test_headings_are_given_in_degrees_and_in_radians(play):
    game = one_selected(play)
    assert (game.figure("Heading"), game.figure("Headings in radians")) == ("115°", "2.000, 2.000")


def test_only_what_applies_here_is_shown(play):
    game = one_selected(play)
    assert not {"Drift", "Forage", "Level", "Affinity", "Age", "It remembers"} & set(game.labels())
    game.state.boids.extra[f"{MEMORY}tired.steps"] = np.float32([12.5])
    game.given(Place(Lure((0.7, 0.25))))
    assert game.find("Drift").control.state() > 0
    assert game.figure("tired.steps") == "12.5"


def test_a_living_boid_shows_its_age_generation_and_own_weights(play):
    game = one_selected(play, death_rate=1e-6, evade=1.0)
    game.run(90)
    game.state.boids.extra |= {GENE + "evade": np.float32([0.25]), GENERATION: np.float32([3])}
    assert [game.figure(name) for name in ("Age", "Generation", "Its own evade")] == ["1.5 s", "3", "1.25 (+0.25)"]


def test_the_selection_and_the_camera_keep_to_a_boid_while_others_die_and_let_go_when_it_does(play):
    game = play("arena", boids=90, death_rate=3.0, catch_radius=0.0)
    future = game.simulation.fork()
    workspace = game.scene.workspace
    future.step(30)
    id = int(future.state.boids.id[-1])
    workspace.selection.select(boid=id)
    game.press("f")
    game.frames(10, seconds=0.1)
    rows = set()
    while id in game.state.boids.id:
        rows.add(row := game.state.boids.id.tolist().index(id))
        assert (workspace.selection.boid, game.scene.highlights().inspection.row) == (id, row)
        assert tuple(game.at_boid(row)) == approx(game.ui.view.center, abs=4)
        game.run(5)
    assert len(rows) > 5
    assert (workspace.selection.boid, workspace.following, game.ui.frame.tab, game.toasts()) == (
        None,
        False,
        "Species",
        [],
    )
