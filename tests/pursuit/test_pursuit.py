"""The bug problem's model, against a plain loop, closed forms and symmetry."""

import doctest
import math

import numpy as np
import pytest

from game.pursuit import run
from game.pursuit.course import Course, PursuitSettings, bug_counts
from game.pursuit.run import Pursuit
from game.pursuit.theory import Theory
from game.sim.base.errors import InputError

CENTRE = np.array([400.0, 400.0])


def finished(*inputs, **free_play):
    chase = Pursuit(*inputs, **free_play)
    chase.run()
    return chase


def steps_by_symmetry(bugs, step):
    """Evenly spaced bugs stay so, which leaves one number to follow: the radius, by the law of cosines."""
    radius, sine, steps = 360.0, math.sin(math.pi / bugs), 0
    while 2 * radius * sine > 1.5 * step:
        radius = math.sqrt(max(radius**2 - 2 * radius * step * sine + step**2, 0))
        steps += 1
    return steps


@pytest.mark.parametrize(
    ("inputs", "steps"),
    [
        ((4, 4, 1), 512),
        ((10, 5, 10), 64),
        ((3, 3, 5), 84),
        ((12, 2, 10), 36),
        ((50, 50, 1), 6110),
        ((50, 50, 10), 630),
        ((47, 47, 3), 2009),
    ],
)
def test_known_runs_take_their_known_number_of_steps(inputs, steps):
    chase = Pursuit(*inputs)
    while not chase.finished:
        chase.advance()
    assert chase.steps == steps


@pytest.mark.slow
@pytest.mark.parametrize("step", range(1, 11))
def test_every_allowed_combination_ends_when_the_law_of_cosines_says(step):
    for sides in range(3, 51):
        for bugs in bug_counts(sides):
            chase = finished(sides, bugs, step)
            assert (chase.closed, chase.steps) == (True, steps_by_symmetry(bugs, step)), (sides, bugs)


def test_bugs_start_on_evenly_spaced_corners():
    x, y = (Pursuit(12, 4, 1).positions - CENTRE).T
    assert np.hypot(x, y) == pytest.approx([360] * 4)
    assert np.diff(np.unwrap(np.arctan2(-y, x))) == pytest.approx([math.pi / 2] * 3)


def test_bugs_go_counter_clockwise_on_a_screen_whose_y_points_down():
    chase = Pursuit(4, 4, 10)
    before = chase.positions
    chase.advance()
    moves = {(x > 400, y > 400): move for (x, y), move in zip(before, chase.positions - before, strict=True)}
    assert moves[True, True] == pytest.approx([0, -10])  # the bottom right bug walks up
    assert moves[True, False] == pytest.approx([-10, 0])  # the top right bug walks left
    assert finished(4, 4, 10).turns > 0


def test_all_bugs_move_at_the_same_instant_by_one_step_toward_their_targets():
    places = np.random.default_rng(3).uniform(0, 800, (7, 2)).tolist()
    chase = Pursuit(7, 7, 4, ahead=3, start=places)
    for _ in range(30):
        pairs = zip(places, places[3:] + places[:3], strict=True)
        places = [[a + 4 * (b - a) / math.dist(p, q) for a, b in zip(p, q, strict=True)] for p, q in pairs]
        chase.advance()
    assert chase.positions.dtype == np.float64
    np.testing.assert_allclose(chase.positions, places, rtol=0, atol=1e-9)


def test_stepping_after_the_end_does_nothing():
    chase = finished(10, 5, 10)
    end = chase.positions
    chase.advance()
    chase.run()
    assert chase.steps == 64
    assert np.array_equal(chase.positions, end)


def test_two_bugs_meet_in_the_centre_without_turning():
    chase = finished(12, 2, 10)
    np.testing.assert_allclose(chase.positions, [CENTRE, CENTRE])
    assert (chase.path_length, chase.theory_length, chase.turns) == (360, 360, 0)


@pytest.mark.filterwarnings("error")
def test_a_bug_on_top_of_its_target_waits():
    chase = Pursuit(3, 3, 10, start=[(100, 100), (100, 100), (100, 700)])
    chase.advance()
    assert chase.positions.tolist() == [[100, 100], [100, 110], [100, 690]]
    chase.run()
    assert chase.closed


def test_a_run_that_never_closes_stops_at_the_limit():
    # Two pairs hop over each other for ever, one 2 apart whenever the other is 18 apart.
    chase = finished(4, 4, 10, ahead=2, start=[(100, 100), (100, 500), (102, 100), (118, 500)])
    assert (chase.steps, chase.finished, chase.closed) == (10_000, True, False)
    assert chase.theory_length is None


def test_seeking_returns_to_the_same_bits_and_copies_cannot_spoil_the_run():
    chase = Pursuit(6, 6, 2)
    for _ in range(20):
        chase.advance()
    earlier = chase.positions.copy()
    chase.run()
    chase.paths[:] = chase.positions[:] = 0
    chase.seek(20)
    assert not chase.finished
    assert chase.paths.shape == (21, 6, 2)
    assert np.array_equal(chase.positions, earlier)


@pytest.mark.parametrize("steps", [-1, 65, 2.5, "3", True, None])
def test_seeking_outside_the_run_is_refused(steps):
    chase = finished(10, 5, 10)
    with pytest.raises(InputError, match="from 0 to 64"):
        chase.seek(steps)
    assert chase.steps == 64


def test_in_theory_each_of_four_bugs_walks_one_side_of_the_square():
    chase = Pursuit(4, 4, 1)
    assert chase.theory_length == pytest.approx(math.dist(*chase.positions[:2]))


@pytest.mark.parametrize(("bugs", "ahead"), [(3, 1), (6, 1), (20, 1), (7, 2), (9, 7)])
def test_the_error_against_theory_shrinks_with_the_step(bugs, ahead):
    errors = []
    for step in (8, 4, 2, 1):
        course = Course(PursuitSettings(bugs, bugs, step, ahead))
        theory, steps = Theory.of(course), 240 // step
        radius = course.radius(steps)
        on_spiral = theory.spiral(np.array(radius)) * course.points[0]
        length_error = theory.estimate(course, steps) - theory.length()
        turns_error = course.turns(steps) - theory.turns(radius)
        errors.append([length_error, turns_error, np.abs(on_spiral - course.points[steps]).max()])
    np.testing.assert_allclose(np.divide(errors[:-1], errors[1:]), 2, rtol=0.05)  # Euler's method is of first order


@pytest.mark.parametrize(("sides", "counts"), [(12, [2, 3, 4, 6, 12]), (47, [47]), (4, [2, 4])])
def test_bug_counts_are_the_factors_of_the_sides(sides, counts):
    assert bug_counts(sides) == counts


@pytest.mark.parametrize(("sides", "bugs", "ahead"), [(18, 6, 5), (10, 5, 4), (7, 7, 5), (8, 8, 5), (4, 4, 3)])
def test_new_sides_move_the_bugs_and_their_target_to_the_nearest_valid(sides, bugs, ahead):
    assert PursuitSettings(12, 6, 3, 5).fitted({"sides": sides}) == PursuitSettings(sides, bugs, 3, ahead)


@pytest.mark.parametrize(
    ("inputs", "message"),
    [
        ({"sides": 2}, "from 3 to 50"),
        ({"sides": 51}, "from 3 to 50"),
        ({"sides": 12, "bugs": 5}, "2, 3, 4, 6, 12"),
        ({"sides": 12, "bugs": 1}, "2, 3, 4, 6, 12"),
        ({"sides": 12, "bugs": "many"}, "2, 3, 4, 6, 12"),
        ({"step": 0}, "from 1 to 10"),
        ({"step": math.nan}, "from 1 to 10"),
        ({"sides": 4, "ahead": 4}, "from 1 to 3"),
        ({"sides": 3, "start": [(1, 1), (2, 2)]}, "3 pairs"),
        ({"sides": 3, "start": [(1, 1), (2, 2), (3,)]}, "3 pairs"),
        ({"sides": 3, "start": [(1, 1), (2, 2), (3, math.nan)]}, "from 0 to 800"),
        ({"sides": 3, "start": [(1, 1), (2, 2), (3, 801)]}, "from 0 to 800"),
        ({"sides": 3, "start": "corners"}, "3 pairs"),
    ],
)
def test_bad_input_is_refused_with_what_is_allowed(inputs, message):
    with pytest.raises(InputError, match=message):
        Pursuit(**inputs)


def test_the_docstring_example_runs():
    results = doctest.testmod(run)
    assert results.attempted > 0
    assert results.failed == 0
