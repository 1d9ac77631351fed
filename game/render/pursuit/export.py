"""The bug problem's picture as the contents of a PNG or an SVG file."""

import io

import numpy as np
from PIL import Image

from game.pursuit.course import CANVAS, Course
from game.render.pursuit.drawing import Drawing, Viewport
from game.render.pursuit.look import PursuitLook
from game.render.raster.segments import SHARP, Segments, blank, draw

SIDE = 1600  # pixels
WHOLE_CANVAS = Viewport((SIDE, SIDE))


def png(course: Course, steps: int, look: PursuitLook, view: Viewport = WHOLE_CANVAS) -> bytes:
    """The picture after this many steps."""
    pixels = blank(view.size, look.inks.ground)
    for strokes in Drawing(course, look, view).whole(steps):
        draw(pixels, strokes)
    file = io.BytesIO()
    Image.fromarray(pixels).convert("RGB").save(file, "PNG")
    return file.getvalue()


def svg(course: Course, steps: int, look: PursuitLook, view: Viewport = WHOLE_CANVAS) -> bytes:
    """The same picture as vector paths, without the glow."""
    inputs = ", ".join(f"{name} {value}" for name, value in course.settings.values().items())
    width, height = view.size
    drawing = Drawing(course, look, view, tolerance=1e-6)  # keeps every step, since it may be enlarged without limit
    lines = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{CANVAS:g}" height="{CANVAS * height / width:g}"'
        f' viewBox="0 0 {width} {height}">',
        f"<title>The bug problem: {inputs}, after {steps} steps</title>",
        f'<rect width="{width}" height="{height}" fill="#{bytes(look.inks.ground).hex()}"/>',
        '<g fill="none" stroke-linecap="round" stroke-linejoin="round">',
        *(path for each in drawing.whole(steps) if each.fade == SHARP for path in _paths(each)),
        "</g>",
        "</svg>\n",
    ]
    return "\n".join(lines).encode()


def _paths(strokes: Segments) -> list[str]:
    """One element for each colour, in which strokes that meet are joined."""
    colours = strokes.colours.round().astype(np.uint8)
    elements = []
    for colour in np.unique(colours, axis=0):
        same = strokes.only((colours == colour).all(axis=1))
        moves = []
        pen = None
        for start, end in zip(same.starts.tolist(), same.ends.tolist(), strict=True):
            if start != pen:
                moves.append(f"M{start.real:.2f} {start.imag:.2f}")
            moves.append(f"L{end.real:.2f} {end.imag:.2f}")
            pen = end
        elements.append(f'<path stroke="#{bytes(colour).hex()}" stroke-width="{same.width:.2f}" d="{"".join(moves)}"/>')
    return elements
