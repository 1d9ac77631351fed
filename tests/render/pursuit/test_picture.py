"""The bug problem's strokes, transform and picture, against plain geometry."""

import itertools
from dataclasses import replace

import numpy as np
import pytest

from game.pursuit.course import Course, PursuitSettings
from game.render.pursuit.drawing import Drawing, Viewport
from game.render.pursuit.look import PALETTES, PursuitLook
from game.render.pursuit.picture import PursuitPicture
from game.render.raster.segments import Segments, blank, draw

NOTHING = PursuitLook(polygon=False, show_bugs=False, paths=False, chase_lines=False)
HEXAGON = Course(PursuitSettings(6, 6, 2))
VIEW = Viewport((320, 240))


def at_once(drawing, steps):
    pixels = blank(drawing.view.size, drawing.look.inks.ground)
    for strokes in drawing.whole(steps):
        draw(pixels, strokes)
    return pixels


def distances(points, starts, ends):
    """From each point to each segment, shaped (points, segments)."""
    offsets, spans = points[:, None] - starts, ends - starts
    shares = np.clip((offsets * spans.conj()).real / (np.abs(spans) ** 2 + 1e-30), 0, 1)
    return np.abs(offsets - shares * spans)


@pytest.mark.parametrize("width", [1.0, 2.5, 9.0])
@pytest.mark.parametrize(("ground", "ink"), [(0, 255), (255, 0)])
def test_strokes_match_a_brute_force_over_every_pixel(backend, width, ground, ink):
    starts, ends = np.random.default_rng(1).uniform(-30, 90, (2, 12, 2)).view(complex)[..., 0]
    starts = np.append(starts, [20.3 + 20.7j, 5 + 1j, 1 + 5j, -1e6 - 1e6j])  # a dot, upright, level, and vast
    ends = np.append(ends, [20.3 + 20.7j, 5 + 70j, 90 + 5j, 1e6 + 1e6j])
    strokes = Segments(starts, ends, np.full((len(starts), 3), float(ink)), width, (ground,) * 3)
    pixels = blank((64, 48), strokes.ground)
    draw(pixels, strokes)

    centres = (np.arange(64) + 0.5 + 1j * (np.arange(48)[:, None] + 0.5)).ravel()
    coverage = np.clip(0.5 + (width / 2 - distances(centres, starts, ends).min(axis=1)) / strokes.fade, 0, 1)
    np.testing.assert_allclose(pixels[..., 1].ravel(), ground + (ink - ground) * coverage, atol=1.1)


@pytest.mark.parametrize("size", [(984, 640), (500, 900)])
def test_the_polygon_is_centred_and_spans_nine_tenths_of_the_view(size):
    corners = Viewport(size).to_pixels(HEXAGON.settings.corners)
    assert corners.mean() == pytest.approx(complex(*size) / 2)
    assert abs(corners[0] - corners[3]) == pytest.approx(0.9 * min(size))


def test_zooming_keeps_the_point_under_the_cursor():
    assert VIEW.zoomed(7, 200 + 90j).to_canvas(200 + 90j) == pytest.approx(VIEW.to_canvas(200 + 90j))


@pytest.mark.parametrize("zoom", [1, 20, 400])
def test_drawn_paths_keep_within_a_quarter_pixel_of_every_step(zoom):
    course = Course(PursuitSettings(20, 20, 2))
    drawing = Drawing(course, PursuitLook(), replace(VIEW, zoom=zoom))
    drawn = list(drawing.paths(0, course.last_step))
    starts, ends = (np.concatenate([getattr(each, end)[::20] for each in drawn]) for end in ("starts", "ends"))
    assert distances(drawing.view.to_pixels(course.points[:, 0]), starts, ends).min(axis=1).max() < 0.25


def test_chase_lines_join_each_bug_to_its_target_every_k_steps():
    (lines,) = Drawing(HEXAGON, PursuitLook(lines_every=7), VIEW).chase_lines(1, 21)
    rows = VIEW.to_pixels(HEXAGON.points[[7, 14, 21]])
    assert np.array_equal(lines.starts, rows.ravel())
    assert np.array_equal(lines.ends, np.roll(rows, -1, axis=1).ravel())


@pytest.mark.parametrize("palette", PALETTES)
@pytest.mark.parametrize("layer", ["polygon", "show_bugs", "paths", "chase_lines", "spiral"])
def test_each_layer_draws_only_when_switched_on(layer, palette):
    bare = replace(NOTHING, palette=palette)
    empty = blank(VIEW.size, bare.inks.ground)
    assert np.array_equal(at_once(Drawing(HEXAGON, bare, VIEW), 100), empty)
    assert not np.array_equal(at_once(Drawing(HEXAGON, bare.changed({layer: True}), VIEW), 100), empty)


def test_the_spiral_is_hidden_from_a_free_start():
    free = Course(HEXAGON.settings, HEXAGON.points[0] * 0.5)
    assert list(Drawing(free, replace(NOTHING, spiral=True), VIEW).backdrop()) == []


def test_a_bug_has_its_head_toward_its_target():
    drawing = Drawing(Course(PursuitSettings(4, 4, 1)), replace(NOTHING, show_bugs=True), Viewport((800, 800)))
    rows, columns = np.nonzero((at_once(drawing, 0)[600:, 600:, :3] == drawing.look.inks.neutral).all(axis=2))
    corner = 400 + 360 / np.sqrt(2) - 600  # the bottom right bug, whose target is straight above it
    assert columns.mean() + 0.5 == pytest.approx(corner, abs=0.5)
    assert rows.max() < corner


def test_a_picture_built_step_by_step_or_wound_back_equals_one_drawn_at_once(backend):
    picture, drawing = PursuitPicture(budget=60), Drawing(HEXAGON, PursuitLook(spiral=True), VIEW)
    for steps in range(0, 200, 3):
        pixels = picture.frame(drawing, steps)
    assert np.array_equal(pixels, at_once(drawing, 198))
    assert np.array_equal(picture.frame(drawing, 50), at_once(drawing, 50))


@pytest.mark.parametrize("view", [replace(VIEW, zoom=2), replace(VIEW, zoom=0.6, focus=50j), Viewport((400, 200))])
def test_a_slow_redraw_shows_the_old_picture_in_the_new_place_until_it_is_sharp(backend, view):
    picture = PursuitPicture(budget=0)  # one batch a frame

    def settle(drawing):
        return next(pixels for pixels in (picture.frame(drawing, 300) for _ in range(99)) if picture.settled)

    settle(Drawing(HEXAGON, PursuitLook(), VIEW))
    drawing = Drawing(HEXAGON, PursuitLook(), view)
    stand_in, sharp = picture.frame(drawing, 300), at_once(drawing, 300)
    assert not picture.settled
    assert np.corrcoef(stand_in[..., 1].ravel(), sharp[..., 1].ravel())[0, 1] > 0.6
    assert np.array_equal(settle(drawing), sharp)


def test_a_long_scrub_backward_keeps_refreshing_the_picture():
    picture, drawing = PursuitPicture(budget=0), Drawing(HEXAGON, replace(NOTHING, chase_lines=True), VIEW)
    frames = [picture.frame(drawing, steps) for steps in [360] * 20 + list(range(360, 60, -10))]
    assert sum(not np.array_equal(a, b) for a, b in itertools.pairwise(frames[20:])) >= 4
