"""The bug scene, played through real events."""

import math
import re

import numpy as np
import pygame
import pytest
from PIL import Image

from game.pursuit.course import PursuitSettings, on_canvas
from game.pursuit.run import Pursuit
from game.render.pursuit.annotations import ON_DARK, workings
from game.render.pursuit.drawing import Drawing
from game.scenes.bugs.lab import Lab
from game.scenes.bugs.scene import BugScene
from game.sim.base.errors import InputError
from game.storage.toml import bug_problem
from tests.driver import Driver


@pytest.fixture
def game():
    """10 sides, 5 bugs and step 10: a run of 64 steps, one every five ticks."""
    with Driver(BugScene({"sides": "10", "bugs": "5", "step": "10"}), size=(960, 600)) as driver:
        yield driver


def steps(game):
    return game.find("Steps").control.value()


def figure(game, label):
    game.frames(20)
    return game.find(label).control.state()[0]


def bug_on_screen(game, bug, step=0):
    pixel = game.scene.view.to_pixels(game.scene.lab.course.points[step, bug])
    return pygame.Vector2(game.ui.view.topleft) + pygame.Vector2(pixel.real, pixel.imag)


@pytest.mark.parametrize(
    ("hand", "names"),
    [
        ("click", ("Step", "Step back", "Play", "Pause", "End", "Reset")),
        ("press", (".", ",", "space", "space", "end", "r")),
    ],
)
def test_buttons_and_hotkeys_step_run_pause_finish_and_reset(game, hand, names):
    step, back, play, pause, end, reset = names
    script = [(back, 0), (step, 1), (step, 2), (back, 1), (play, 5), (pause, 5), (end, 64), (step, 64), (reset, 0)]
    for name, expected in script:
        getattr(game, hand)(name)
        game.frames(20)
        assert steps(game) == expected, name


@pytest.mark.parametrize("rate", [30, 60, 144])
def test_the_pace_follows_the_clock_and_the_speed_but_not_the_frame_rate(game, rate):
    game.press("]", "space")
    game.frames(rate // 2 + 1, 1 / rate)
    assert steps(game) == 12  # just over half a second at twice 120 units a second


def test_a_run_stops_at_its_end_and_play_starts_it_again(game):
    game.press("end", ",", "space")
    game.frames(10)
    assert steps(game) == 64
    game.click("Play")
    game.frames(10)
    assert steps(game) == 2


def test_an_input_changed_in_a_run_acts_at_once_and_keeps_the_share_walked(game):
    game.slide("Timeline", 0.5)
    for label, value in (("Sides", "3"), ("Step size", "5")):
        game.enter(label, value)
    expected = Pursuit(3, 3, 5)
    expected.run()
    assert np.array_equal(on_canvas(game.scene.lab.course.points), expected.paths)
    assert steps(game) == pytest.approx(expected.steps / 2, abs=1)
    assert not any("reset" in game.find(label).control.tip for label in ("Sides", "Bugs", "Step size", "Places ahead"))


def test_places_ahead_takes_every_value_that_it_offers(game):
    assert "From 1 to 4" in game.find("Places ahead").control.tip
    game.enter("Places ahead", "4")
    assert game.scene.lab.inputs.ahead == 4


def test_it_opens_with_the_sizes_and_without_the_answer(game):
    game.enter("Sides", "4")
    assert (figure(game, "Radius, R"), figure(game, "Length of a side")) == ("360", "509.12")
    assert not [label for label in game.labels() if re.search("π|Spiral's|exactly", label)]
    game.click("Show the theory")
    assert figure(game, "Spiral's length, L") == "509.12" and any("exactly one side" in each for each in game.labels())


def test_undo_takes_back_a_whole_drag_of_a_bug_and_esc_one_that_is_under_way(game):
    corner = bug_on_screen(game, 2)
    game.drag(corner, game.in_view(0.4, 0.6))
    game.press("ctrl+z")
    assert bug_on_screen(game, 2) == corner and game.scene.lab.course.regular
    game.press("ctrl+y")
    game.down(bug_on_screen(game, 2))
    game.move(game.in_view(0.5, 0.5))
    game.press("esc")
    assert bug_on_screen(game, 2).distance_to(game.in_view(0.4, 0.6)) < 1


def test_the_bugs_slider_offers_only_valid_counts(game):
    game.enter("Sides", "12")
    offered = set()
    for share in np.linspace(0, 1, 11):
        game.slide("Bugs", share)
        offered.add(game.scene.lab.course.settings.bugs)
    assert offered == {2, 3, 4, 6, 12}
    game.enter("Bugs", "5")
    assert "2, 3, 4, 6, 12" in game.toasts()[-1]


def test_a_prime_number_of_sides_moves_the_bugs_to_itself(game):
    game.enter("Sides", "7")
    game.slide("Bugs", 0)
    assert game.scene.lab.course.points.shape[1] == 7


def test_a_smaller_step_shows_a_smaller_error_on_the_finished_run(game):
    game.click("Show the theory")
    game.press("end")
    coarse = float(figure(game, "Error").rstrip("%"))
    game.slide("Step size", 0)
    assert game.scene.lab.finished
    assert 0 < float(figure(game, "Error").rstrip("%")) < coarse / 5
    assert figure(game, "Spiral's length, L") == "612.47"
    assert "L = R / sin(π/5)" in game.labels()


def test_the_timeline_scrubs(game):
    game.slide("Timeline", 0.75)
    game.slide("Timeline", 0.25)
    assert (steps(game), figure(game, "Walked")) == (16, "160")


def test_dragging_a_bug_moves_its_start_and_hides_the_theory(game):
    game.click("Show the theory")
    game.click(bug_on_screen(game, 2))
    assert "Error" in game.labels()  # a click alone moves nothing
    game.drag(bug_on_screen(game, 2), game.in_view(0.4, 0.6))
    assert bug_on_screen(game, 2).distance_to(game.in_view(0.4, 0.6)) < 1
    assert "Error" not in game.labels()
    game.enter("Step size", "3")
    game.press("end", "r")
    assert bug_on_screen(game, 2).distance_to(game.in_view(0.4, 0.6)) < 1
    game.click("Back to the corners")
    assert "Error" in game.labels()


def test_a_bug_cannot_be_dragged_off_the_canvas(game):
    game.drag(bug_on_screen(game, 0), (5000, 5000))
    assert on_canvas(game.scene.lab.course.points[0, 0]).tolist() == [800, 800]


def test_zooming_panning_and_resizing_move_only_the_view(game):
    game.press("end")
    before = bug_on_screen(game, 0)
    course = game.scene.lab.course
    game.drag(game.in_view(0.1, 0.1), pygame.Vector2(game.in_view(0.1, 0.1)) + pygame.Vector2(40, 20), button=3)
    assert bug_on_screen(game, 0).distance_to(before + pygame.Vector2(40, 20)) < 1
    game.wheel(game.in_view(), 5)
    assert game.scene.view.zoom > 2
    game.press("home")
    assert bug_on_screen(game, 0) == before
    game.resize(1400, 700)
    assert game.scene.lab.course is course
    assert steps(game) == 64


def test_the_view_tab_changes_what_is_on_screen(game):
    game.press("end")
    game.click("View")
    for label in ("Paper", "Polygon", "Bugs", "Paths", "Chase lines"):
        game.click(label)
    while not game.scene.picture.settled:
        game.frames()
    below_the_caption = game.app.shell.screen.subsurface(game.ui.view.inflate(0, -100))
    assert pygame.surfarray.array3d(below_the_caption).min() > 240


def test_the_file_tab_exports_the_run_so_far(game, tmp_path):
    game.press(".", ".")
    game.click("Share")
    for label in ("PNG picture", "SVG drawing", "CSV table"):
        game.click(label)
        game.type(str(tmp_path / f"run.{label[:3].lower()}"))
        game.press("enter")
    assert Image.open(tmp_path / "run.png").size == (1600, 1600)
    assert "after 2 steps" in (tmp_path / "run.svg").read_text()
    assert len((tmp_path / "run.csv").read_text().splitlines()) == 1 + 3 * 5


@pytest.mark.parametrize(("inputs", "ring"), [((50, 50, 10), True), ((6, 6, 2), False)])
def test_a_stop_on_a_wide_ring_is_explained(inputs, ring):
    lab = Lab(PursuitSettings(*inputs))
    lab.seek(lab.course.last_step)
    assert ("ring" in lab.caption()) == ring


def test_a_run_that_never_closes_says_so():
    lab = Lab(PursuitSettings(4, 4, 10, ahead=2))
    for bug, place in enumerate([0, 100j, 2, 18 + 100j]):
        lab.move_start(bug, place)
    lab.seek(10_000)
    assert "limit of 10,000 steps" in lab.caption()


def settled_picture(game):
    game.frames()
    while not game.scene.picture.settled:
        game.frames()
    return pygame.surfarray.array3d(game.app.shell.screen.subsurface(game.ui.view)).astype(int)


def test_the_theory_can_be_hidden_with_its_spiral_until_the_class_has_guessed(game):
    game.click("Show the theory")
    bare = settled_picture(game)
    game.scene.look = game.scene.look.changed({"spiral": True})
    assert not np.array_equal(settled_picture(game), bare)
    game.click("Show the theory")
    assert np.array_equal(settled_picture(game), bare)
    game.press("end", "r")
    assert not [label for label in game.labels() if re.search("π|Spiral's|Error|remainder", label)]
    game.click("Show the theory")
    assert figure(game, "Spiral's length, L") == "612.47"


def test_a_prime_number_of_sides_is_explained(game):
    for sides in (7, 9, 47, 4, 3):
        game.enter("Sides", str(sides))
        assert any(f"{sides} is prime" in label for label in game.labels()) == (sides in (3, 7, 47))
    with pytest.raises(InputError, match="7 is prime, so only 7 bugs"):
        Pursuit(7, 3)


@pytest.mark.parametrize(("steps", "bug"), [(0, 0), (17, 3), (63, 4)])
def test_the_numbers_of_the_vectors_are_those_of_the_step_that_is_taken(game, steps, bug):
    chase = Pursuit(10, 5, 10)
    chase.run()
    here, after, target = chase.paths[steps, bug], chase.paths[steps + 1, bug], chase.paths[steps, (bug + 1) % 5]
    lines = workings(Drawing(game.scene.lab.course, game.scene.look, game.scene.view), steps, bug)
    offset, length, unit, step = ([float(each) for each in re.findall(r"-?\d+\.\d+", line)] for line in lines)
    assert offset + length == pytest.approx([*(target - here), math.dist(here, target)], abs=0.006)
    assert unit == pytest.approx((after - here) / 10, abs=0.0006)
    assert step == pytest.approx(after - here, abs=0.006)


def test_the_vectors_are_drawn_at_the_bug_that_was_clicked(game):
    game.click("View")
    game.click("One bug's vectors")
    game.press(*"." * 9)
    for bug in (0, 3):
        game.click(bug_on_screen(game, bug, 9))
        unit_arrow = np.argwhere((settled_picture(game) == ON_DARK[0]).all(axis=2)) + game.ui.view.topleft
        gaps = [np.hypot(*(unit_arrow - bug_on_screen(game, each, 9)).T).min() for each in (bug, 3 - bug)]
        assert gaps[0] < 25 < gaps[1]
    game.click("Problem")
    game.enter("Bugs", "2")  # the chosen bug is gone
    game.press("r", "end")
    assert steps(game) == 36


def test_a_bug_on_its_target_has_no_unit_vector_and_the_frame_is_opaque(game):
    scene = game.scene
    surface = pygame.Surface((500, 400), pygame.SRCALPHA)
    scene.look = scene.look.changed({"vectors": True})
    scene.draw(surface, 1)
    assert pygame.surfarray.array_alpha(surface).min() == 255
    scene.lab.move_start(0, scene.lab.course.points[0, 1])
    scene.draw(surface, 1)
    assert workings(Drawing(scene.lab.course, scene.look, scene.view), 0, 0)[-1] == "The bug waits"


def test_the_palette_is_remembered_unless_another_is_asked_for(game):
    game.click("View")
    game.click("Paper")
    assert BugScene({"Palette": "ocean"}).look.palette == "ocean"
    assert BugScene().look.palette == "paper"


def test_a_dragged_start_is_saved_and_comes_back_to_the_last_bit(game, tmp_path):
    game.drag(bug_on_screen(game, 2), game.in_view(0.413, 0.61))
    saved = game.scene.lab.course
    path = tmp_path / "start.toml"
    game.press(".", "ctrl+s")
    game.type(str(path))
    game.press("enter")

    def with_the_picker():
        game.press("ctrl+o")
        game.enter("Name", str(path))

    for reopen in (lambda: game.drop(path), with_the_picker):
        game.click("Back to the corners")
        game.enter("Sides", "4")
        game.press("end")
        reopen()
        assert np.array_equal(game.scene.lab.course.points, saved.points)
        assert (game.scene.lab.inputs, steps(game)) == (saved.settings, 0)
    assert np.array_equal(BugScene.from_file(path).lab.course.points, saved.points)
    changed = BugScene.from_file(path, {"step": 3}).lab.course
    assert (changed.settings.step, changed.points[0].tolist()) == (3, saved.points[0].tolist())


def test_a_bad_start_is_refused_by_name_and_the_run_is_kept(game, tmp_path):
    course = game.scene.lab.course
    path = tmp_path / "short.toml"
    path.write_text("[bug_problem]\nsides = 3\nstart = [[1, 2], [3, 4]]")
    assert bug_problem.is_start(path)
    game.drop(path)
    assert "start must be 3 pairs" in game.toasts()[-1]
    assert game.scene.lab.course is course
