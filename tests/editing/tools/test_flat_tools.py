"""Every mouse tool in 2D, through real events. The world is paused unless a test lets time pass."""

import math

import numpy as np
import pytest
from pytest import approx

from game.sim.editing.commands import Place, Remove, Spawn
from game.sim.entities import Emitter, Obstacle, Vortex, Wall
from game.storage.toml.entities import emitter_kinds

PIXEL = 2 / 640  # world units: the rounding of a press and a release


def distance_to_boids(game, point):
    return np.linalg.norm(game.state.space.offset(point, game.state.boids.position), axis=1)


def test_spawn_releases_the_chosen_number_of_the_chosen_species_at_the_pointer(play):
    game = play()
    game.take("Spawn")
    game.pick("Green")
    game.click("×100")
    game.click(game.at(0.4, 0.3))
    assert game.state.counts() == {"red": 0, "blue": 0, "green": 100}
    assert game.state.boids.position.mean(axis=0) == approx((0.4, 0.3), abs=0.02)
    assert np.linalg.norm(game.state.boids.direction.mean(axis=0)) < 0.3


def test_dragging_aims_a_new_flock(play):
    game = play()
    game.take("Spawn")
    game.drag(game.at(0.4, 0.5), game.at(0.6, 0.3))
    assert np.abs(game.state.boids.direction - (0.707, -0.707)).max() < 0.02


def test_a_tools_key_again_picks_its_next_option_which_outlasts_a_reset(play):
    game = play()
    game.press("2", "2", "r")
    game.click(game.at(0.4, 0.3))
    assert game.state.counts()["blue"] == 25


@pytest.mark.parametrize(("tool", "sign"), [("Lure", -1), ("Scare", 1)])
def test_a_held_force_moves_boids_and_goes_with_the_release(play, tool, sign):
    def spread(holding):
        game = play("arena", boids=200)
        game.take(tool)
        if holding:
            game.down(game.at(0.3, 0.4))
        game.run(90)
        game.up(game.at(0.3, 0.4))
        assert not game.state.forces
        return -np.count_nonzero(distance_to_boids(game, (0.3, 0.4)) < 0.2)

    assert sign * (spread(True) - spread(False)) > 8


def test_a_held_lure_follows_the_pointer_and_stays_with_shift(play):
    game = play()
    game.take("Lure")
    with game.shifted():
        game.drag(game.at(0.3, 0.3), game.at(0.9, 0.6))
    (lure,) = game.state.forces
    assert lure.position == approx((0.9, 0.6), abs=PIXEL)
    assert game.gestures == 1


def test_undo_under_a_held_lure_ends_the_drag_and_leaves_time_alone(play):
    game = play("arena", boids=30)
    game.take("Lure")
    game.down(game.at(0.3, 0.3))
    game.run(5)
    game.press("ctrl+z")
    game.move(game.at(0.5, 0.3))
    assert (game.state.tick, game.state.forces) == (5, ())
    game.up(game.at(0.5, 0.3))
    assert [type(each) for each in game.commands] == [Place, Remove]


def test_a_vortex_stays_and_a_drag_sets_its_reach(play):
    game = play("particles")
    game.take("Parts")
    game.click("Vortex")
    game.drag(game.at(0.7, 0.2), game.at(0.85, 0.2))
    force = game.state.forces[-1]
    assert type(force) is Vortex
    assert (*force.position, force.radius) == approx((0.7, 0.2, 0.15), abs=PIXEL)


def test_a_rock_is_placed_sized_and_then_dragged_by_the_same_tool(play):
    game = play()
    game.take("Rock")
    game.drag(game.at(0.4, 0.4), game.at(0.4, 0.52))
    game.drag(game.at(0.45, 0.4), game.at(0.95, 0.3))
    (rock,) = game.state.obstacles
    assert (*rock.position, rock.radius) == approx((0.9, 0.3, 0.12), abs=PIXEL)
    assert game.gestures == 2


def test_a_shaky_click_leaves_a_rock_of_the_usual_size(play):
    game = play()
    game.take("Rock")
    game.click(game.at(0.3, 0.4))
    game.drag(game.at(0.9, 0.4), game.at(0.9, 0.4) + (7, 0))  # noqa: RUF005 (a vector)
    first, second = game.state.obstacles
    assert first.radius == second.radius


def test_a_thing_is_dragged_across_the_seam(play):
    game = play()
    game.given(Place(Obstacle((0.03, 0.5), 0.1)))
    game.drag(game.at(0.11, 0.5), game.at(0.01, 0.5))
    assert game.state.obstacles[0].position == approx((1.43, 0.5), abs=PIXEL)


def test_the_handle_of_a_selected_thing_resizes_it(play):
    game = play()
    game.given(Place(Obstacle((0.5, 0.5), 0.1)))
    game.click(game.at(0.5, 0.5))
    game.drag(game.at(0.6, 0.5), game.at(0.7, 0.5))
    (rock,) = game.state.obstacles
    assert (*rock.position, rock.radius) == approx((0.5, 0.5, 0.2), abs=PIXEL)


def test_a_straight_drag_is_one_wall_and_a_click_is_none(play):
    game = play()
    game.take("Wall")
    game.click(game.at(0.5, 0.5))
    game.drag(game.at(0.2, 0.2), game.at(1.3, 0.6), steps=12)
    (wall,) = game.state.obstacles
    assert (*wall.position, *wall.half) == approx((0.75, 0.4, 0.55, 0.2), abs=PIXEL)


def draw_an_arc(game):
    arc = [(0.7 + 0.3 * math.cos(k / 10), 0.4 + 0.3 * math.sin(k / 10)) for k in range(32)]
    game.take("Wall")
    game.down(game.at(*arc[0]))
    for point in arc:
        game.move(game.at(*point))
    game.up(game.at(*arc[-1]))
    return arc


def test_a_drawn_wall_follows_the_hand_without_gaps_and_is_undone_whole(play):
    game = play()
    arc = draw_an_arc(game)
    walls = game.state.obstacles
    assert 4 < len(walls) < 16
    assert game.state.surfaces.clearance(np.array(arc, np.float32)).max() < PIXEL
    for wall, following in zip(walls, walls[1:], strict=False):  # noqa: RUF007
        assert np.add(wall.position, wall.half) == approx(np.subtract(following.position, following.half))
    game.press("ctrl+z")
    assert not game.state.entities


def test_shift_keeps_a_wall_straight(play):
    game = play()
    with game.shifted():
        draw_an_arc(game)
    assert [type(each) for each in game.state.obstacles] == [Wall]


@pytest.mark.parametrize("kind", emitter_kinds())
def test_a_click_places_the_chosen_emitter_as_it_is_defined(play, kind):
    game = play()
    game.take("Emitter")
    game.click(kind.capitalize())
    game.click(game.at(0.5, 0.5))
    (emitter,) = game.state.emitters
    assert emitter.position == approx((0.5, 0.5), abs=PIXEL)
    assert emitter == emitter_kinds()[kind].moved_to(emitter.position)
    assert game.ui.frame.tab == "Emitter"


def test_a_drag_aims_an_emitter_and_a_longer_one_makes_it_faster(play):
    game = play()
    game.take("Emitter")
    game.drag(game.at(0.3, 0.6), game.at(0.4, 0.5))
    game.drag(game.at(1.0, 0.6), game.at(0.8, 0.4))
    slow, fast = game.state.emitters
    assert (slow.direction, fast.direction) == approx((-45, -135), abs=1)
    assert fast.speed == approx(2 * slow.speed, rel=0.04)
    game.run(1)
    across, down, _ = game.state.particles.live[3:6, game.state.particles.live[0] < 0.5].mean(axis=1)
    assert math.degrees(math.atan2(down, across)) == approx(-45, abs=8)


def test_the_tip_of_its_arrow_aims_an_emitter_anew(play):
    game = play()
    game.take("Emitter")
    game.drag(game.at(0.5, 0.6), game.at(0.5, 0.4))
    game.take("Select")
    game.drag(game.at(0.5, 0.4), game.at(0.3, 0.6))
    (emitter,) = game.state.emitters
    assert abs(emitter.direction) == approx(180, abs=1)
    assert emitter.position == approx((0.5, 0.6), abs=PIXEL)


def test_a_wide_emitter_does_not_stand_in_the_way_of_a_new_one(play):
    game = play()
    game.given(Place(Emitter((0.5, 0.5), radius=0.3)))
    game.take("Emitter")
    game.click(game.at(0.6, 0.5))
    assert len(game.state.emitters) == 2


def test_an_emitter_placed_in_the_floor_stands_on_it(play):
    game = play(ground=0.3)
    game.take("Emitter")
    game.click(game.at(0.1, 0.8))
    assert 0.65 < game.state.emitters[0].position[1] < 0.7


def test_erase_rubs_out_what_it_passes_over_and_nothing_else(play):
    game = play()
    game.given(
        Spawn("red", (0.3, 0.3), 10, 0.01),
        Spawn("blue", (0.3, 0.6), 10, 0.01),
        Place(Obstacle((0.7, 0.3))),
    )
    game.take("Erase")
    game.drag(game.at(0.1, 0.3), game.at(0.9, 0.3), steps=16)
    assert (game.state.counts(), game.state.entities) == ({"red": 0, "blue": 10, "green": 0}, {})
    game.press("ctrl+z")
    assert (len(game.state.boids), len(game.state.entities)) == (20, 1)


def test_an_eraser_held_still_takes_the_boids_that_fly_into_it(play):
    game = play()
    game.given(Spawn("red", (0.3, 0.3), 1, 0, heading=0))
    game.take("Erase")
    game.down(game.at(0.4, 0.3))
    assert len(game.state.boids) == 1
    game.run(60)
    assert len(game.state.boids) == 0


def test_a_right_click_or_delete_removes_one_thing_or_boid(play):
    game = play("arena", boids=12)
    game.click(game.at(0.75, 0.5), button=3)
    assert not game.state.entities
    row = int(np.abs(game.state.boids.position - (0.75, 0.4)).sum(axis=1).argmin())
    others = np.delete(game.state.boids.id, row).tolist()
    game.click(game.at_boid(row))
    game.press("delete")
    assert game.state.boids.id.tolist() == others
    game.click(game.at_boid(int(np.abs(game.state.boids.position - (0.75, 0.4)).sum(axis=1).argmin())), button=3)
    assert len(game.state.boids) == 10


def test_gestures_that_change_nothing_are_not_logged(play):
    game = play("arena", boids=0)
    game.click(game.at(0.75, 0.5))
    game.drag(game.at(0.2, 0.2), game.at(0.3, 0.3))
    game.click(game.at(0.2, 0.2), button=3)
    game.click(game.at(0.2, 0.2))
    game.press("delete")
    game.take("Erase")
    game.drag(game.at(0.2, 0.2), game.at(0.3, 0.3))
    game.click("Species")
    game.click("Defaults")
    assert game.commands == []


def test_the_wheel_zooms_at_the_pointer_a_right_drag_pans_and_home_fits(play):
    game = play("arena", boids=30)
    before, rock = game.at(0.4, 0.3), game.at(0.75, 0.5)
    game.wheel(before, 4)
    game.frames(20, seconds=0.1)
    assert game.at(0.4, 0.3).distance_to(before) < 2
    assert game.at(0.5, 0.3).x - before.x > 120
    game.drag((500, 300), (540, 330), button=3)
    assert tuple(game.at(0.4, 0.3) - before) == approx((40, 30), abs=2)
    game.press("home")
    assert game.at(0.75, 0.5) == rock
    assert game.commands == []
