"""The side panel's rows for the bug problem: its inputs, and the run's figures compared with the theory."""

import dataclasses
from collections.abc import Callable, Sequence
from functools import partial

import numpy as np
import pygame

from game.pursuit.course import RADIUS, PursuitSettings, bug_counts, why_one_count
from game.pursuit.theory import Theory
from game.render.charts import Series, line_chart
from game.render.palette import ACCENT, DIM, TEXT
from game.scenes.bugs.lab import Lab
from game.ui import Button, Canvas, Control, Figure, Heading, Slider, Text

CHART_POINTS = 60  # points on the chart's line for a whole run
FORMULA_SIZE = 20  # points, to be read from the back of a room


def problem_rows(lab: Lab, revealed: bool, switch: Control) -> list[Control]:
    """The inputs, the run's figures and, if `revealed` by the `switch`, the theory's.

    The rows must be built again when `revealed`, the inputs or `Theory.of(lab.course)` change.
    """
    theory = Theory.of(lab.course)
    if theory is None:
        beside = _free_play_rows(lab)
    else:
        beside = [Heading("Theory"), switch, *(_theory_rows(lab, theory) if revealed else ())]
    chart = Canvas(
        112,
        partial(_chart_gap, lab, revealed),
        lambda: (lab.course, CHART_POINTS * lab.steps // (lab.course.last_step or 1)),
    )
    return [*_input_rows(lab), *_run_rows(lab), *beside, chart]


def _input_rows(lab: Lab) -> list[Control]:
    """Each slider offers only the values that fit the ones above it."""

    def slider(name: str, label: str, high: int = 0, values: Callable[[], Sequence[float]] = tuple) -> Slider:
        declared = PursuitSettings.declared()[name]
        limited = dataclasses.replace(declared, high=high or declared.high)
        change = partial(lab.change, name)
        return Slider(limited, lambda: getattr(lab.inputs, name), change, lab.gesture, values=values, label=label)

    def advice() -> str:
        return why_one_count(lab.inputs.sides) or "Or drag a bug to start it anywhere."

    def side() -> str:
        first, second = lab.inputs.corners[:2]
        return f"{abs(second - first):,.2f}"

    bugs = lab.inputs.bugs
    ahead = slider("ahead", "Places ahead", bugs - 1) if bugs > 2 else Figure("Places ahead", "1")
    return [
        slider("sides", "Sides"),
        slider("bugs", "Bugs", lab.inputs.sides, lambda: bug_counts(lab.inputs.sides)),
        slider("step", "Step size"),
        ahead,
        Text(advice, lambda: TEXT if why_one_count(lab.inputs.sides) else DIM, lines=2),
        Figure("Radius, R", f"{RADIUS:,.0f}", tip="From the centre of the polygon to a corner."),
        Figure("Length of a side", side),
    ]


def _run_rows(lab: Lab) -> list[Control]:
    return [
        Heading("This run"),
        Figure("Walked", lambda: f"{lab.course.walked(lab.steps):,.0f}", tip="How far each bug has walked."),
        Figure("Gap", lambda: f"{lab.course.gap(lab.steps):,.2f}", tip="The widest gap from a bug to its target."),
        Figure(
            "Turns", lambda: f"{lab.course.turns(lab.steps):z.3f}", tip="Turns round the centre, counter-clockwise."
        ),
    ]


def _theory_rows(lab: Lab, theory: Theory) -> list[Control]:
    def estimate() -> float:
        return theory.estimate(lab.course, lab.steps)

    def turns() -> str:
        return f"{theory.turns(lab.course.radius(lab.steps)):z.3f}"

    angle = f"{lab.course.settings.ahead if lab.course.settings.ahead > 1 else ''}π/{lab.course.settings.bugs}"
    remainder = "A run stops short of the centre, so add what the spiral has left to go from the present radius."
    return [
        Text(f"r = R·exp(−θ·tan({angle}))", TEXT, FORMULA_SIZE, bold=True),
        Text(f"L = R / sin({angle})", TEXT, FORMULA_SIZE, bold=True),
        Text("On a square, each of four bugs walks exactly one side."),
        Figure("Spiral's turns", turns, tip="The turns that the spiral takes to come in to the present radius."),
        Figure("Spiral's length, L", f"{theory.length():,.2f}", tip="The whole spiral's length."),
        Figure("Walked + remainder", lambda: f"{estimate():,.2f}", tip=remainder),
        Figure("Error", lambda: f"{estimate() / theory.length() - 1:+z.2%}", ACCENT, "It shrinks with the step size."),
    ]


def _free_play_rows(lab: Lab) -> list[Control]:
    return [
        Heading("Free play"),
        Text("The theory holds only for bugs that start evenly spaced."),
        Button("Back to the corners", lab.return_to_corners, tip="Put the bugs back on the polygon."),
    ]


def _chart_gap(lab: Lab, revealed: bool, surface: pygame.Surface, scale: float) -> None:
    """Plot the gap against the distance walked. In theory it falls in a straight line; a long step bends it away."""
    course = lab.course
    steps = np.linspace(0, lab.steps, CHART_POINTS).round().astype(int).tolist()
    gaps = np.array([course.gap(each) for each in steps])
    series = [Series(gaps, ACCENT, np.array([course.walked(each) for each in steps]), label="Gap")]
    # While the theory is hidden, the axis ends at the present step. The full length would give the answer away.
    length = course.walked((course.last_step if revealed else lab.steps) or 1)
    if revealed and (theory := Theory.of(course)):
        length = max(length, theory.length())
        ends = np.array([0, theory.length()])
        series.insert(0, Series(np.array([theory.gap(end) for end in ends]), DIM, ends, dashed=True, label="Theory"))
    line_chart(surface, surface.get_rect(), series, (0, length), (0, gaps.max() or 1), scale, "Walked", axes=True)
