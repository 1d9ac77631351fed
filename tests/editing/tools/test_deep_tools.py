"""The mouse tools in 3D, where the pointer stands for a place on the ground."""

import numpy as np
import pygame
import pytest
from pytest import approx

from game.sim.editing.commands import Place
from game.sim.entities import Obstacle

NEAR = 0.02  # world units


@pytest.fixture
def game(play, tmp_path):
    path = tmp_path / "bare.toml"
    path.write_text('version = 1\ndimensions = 3\n[world]\nboids = 0\nground = 0.08\nedges = "field"\n')
    return play(path)


def height_above_ground(game, point):
    return point[2] - game.state.space.ground_height(point[0], point[1])


def test_a_flock_is_released_in_the_air_above_the_click_and_flies_as_dragged(game):
    game.take("Spawn")
    game.drag(game.at(0.8, 1.0), game.at(0.8, 1.4))
    centre = game.state.boids.position.mean(axis=0).tolist()
    assert centre[:2] == approx((0.8, 1.0), abs=2 * NEAR)
    assert height_above_ground(game, centre) > 0.2
    assert np.abs(game.state.boids.direction - (0, 1, 0)).max() < 0.05
    assert game.figure("Flocks") == 1


def test_a_rock_is_placed_on_the_ground_and_stays_on_it_when_dragged(game):
    game.take("Rock")
    game.click(game.at(0.7, 0.7))
    game.drag(game.at(0.7, 0.7), game.at(1.3, 1.1))
    (rock,) = game.state.obstacles
    assert rock.position[:2] == approx((1.3, 1.1), abs=NEAR)
    assert height_above_ground(game, rock.position) == approx(0, abs=1e-6)


def test_an_emitter_stands_upright_on_the_ground_and_leans_the_way_it_is_dragged(game):
    game.take("Emitter")
    game.click(game.at(0.5, 0.5))
    game.drag(game.at(1.0, 1.0), game.at(1.25, 1.0))
    upright, leaning = game.state.emitters
    assert upright.tilt == 0
    assert leaning.position[:2] == approx((1.0, 1.0), abs=NEAR)
    across, aside, up = np.array(leaning.axes()[0]) * leaning.speed
    assert across > 0.5
    assert (aside, up) == approx((0, upright.speed), abs=0.06)


def test_a_lure_hangs_in_the_air_while_it_is_held(game):
    game.take("Lure")
    game.down(game.at(1.0, 1.0))
    assert height_above_ground(game, game.state.forces[0].position) > 0.2
    game.up(game.at(1.0, 1.0))
    assert not game.state.forces


def test_a_plane_is_selected_and_erased_where_it_is_drawn(game):
    game.take("Spawn")
    game.click("×1")
    game.click(game.at(0.6, 1.0))
    game.click(game.at(1.4, 1.0))
    game.take("Select")
    game.click(game.at_boid(1))
    assert (game.scene.workspace.selection.boid, game.ui.frame.tab) == (1, "Plane")
    game.take("Erase")
    game.click(game.at_boid(1))
    assert game.state.boids.id.tolist() == [0]


def test_a_right_drag_orbits_without_touching_the_world(game):
    corner = game.at(0.1, 0.1)
    game.drag((400, 300), (550, 300), button=3)
    game.frames(5, seconds=0.1)
    assert game.at(0.1, 0.1).distance_to(corner) > 30
    assert game.commands == []


@pytest.fixture
def summit(game):
    """The top of a large rock."""
    ground = float(game.state.space.ground_height(1.0, 1.0))
    game.given(Place(Obstacle((1.0, 1.0, ground), 0.25)))
    return 1.0, 1.0, ground + 0.25


@pytest.mark.parametrize("keys", ["", "g"])
def test_an_emitter_and_its_ghost_stand_on_the_rock_that_is_clicked(game, summit, keys):
    game.take("Emitter")
    game.press(*keys)
    game.move(game.at(*summit))
    ghost = game.scene.highlights().ghost
    game.click(game.at(*summit))
    assert game.state.emitters[0].position == ghost.position == approx(summit, abs=NEAR)
    game.run(20)
    assert np.median(game.state.particles.live[2]) > summit[2]


def test_an_emitter_on_a_rock_is_aimed_and_dragged_without_a_jump(game, summit):
    game.take("Emitter")
    game.drag(game.at(*summit), game.at(*summit) + pygame.Vector2(12, 0))
    assert 0 < game.state.emitters[0].tilt < 25
    game.drag(game.at(*summit), game.at(*summit) + pygame.Vector2(0, 10))
    place = game.state.emitters[0].position
    assert tuple(game.at(*place) - game.at(*summit)) == approx((0, 10), abs=1.5)
    assert game.state.obstacles[0].distance_to(place, game.state.space) == approx(0, abs=1e-6)
    game.drag(game.at(*place), game.at(0.4, 0.6))
    assert game.state.emitters[0].position[:2] == approx((0.4, 0.6), abs=NEAR)
    assert height_above_ground(game, game.state.emitters[0].position) == approx(0, abs=1e-6)


def test_a_lure_and_a_flock_appear_above_the_rock_that_is_clicked(game, summit):
    game.take("Lure")
    game.down(game.at(*summit))
    assert game.state.forces[0].position[:2] == approx(summit[:2], abs=NEAR)
    game.up(game.at(*summit))
    game.take("Spawn")
    game.drag(game.at(*summit), game.at(*summit) + game.at(1.0, 1.3) - game.at(1.0, 1.0))
    assert game.state.boids.position.mean(axis=0)[:2].tolist() == approx(summit[:2], abs=2 * NEAR)
    assert np.abs(game.state.boids.direction - (0, 1, 0)).max() < 0.05
