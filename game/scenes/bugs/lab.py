"""The state of the bug scene: the inputs chosen, the run being shown, and how far along it is."""

from game.pursuit.course import MEETING_STEPS, STEP_LIMIT, Course, Points, PursuitSettings, on_canvas, read_start

SPEED = 2  # canvas units a tick. Bugs walk at one speed whatever their step, so that runs can be compared by eye.
WIDE_RING = 30  # canvas units; if the bugs stop at least this far from the centre, the caption explains why


class Lab:
    """The inputs, the run that is shown (its `course`), and how far the bugs have walked along it.

    New inputs take effect at once at the start or the end of a run. In the middle of a run they wait for `reset`.
    """

    def __init__(self, inputs: PursuitSettings, start: Points | None = None) -> None:
        self.inputs = inputs
        self.course = Course(inputs, start)
        self._walked = self._walked_before = 0  # canvas units, at this tick and at the one before

    @property
    def steps(self) -> int:
        return self._walked // self.course.settings.step

    @property
    def finished(self) -> bool:
        return self.steps == self.course.last_step

    @property
    def waiting(self) -> bool:
        """Whether the inputs differ from those of the run being shown."""
        return self.inputs != self.course.settings

    def progress(self, blend: float) -> float:
        """The steps walked, with their fraction, at `blend` of the way from the last tick to this one."""
        return (self._walked_before + (self._walked - self._walked_before) * blend) / self.course.settings.step

    def tick(self) -> None:
        self._walked_before = self._walked
        self._walked = min(self._walked + SPEED, self.course.last_step * self.course.settings.step)

    def seek(self, steps: int) -> None:
        self._walked = self._walked_before = min(max(steps, 0), self.course.last_step) * self.course.settings.step

    def reset(self) -> None:
        """Go back to the start, with the new inputs if there are any."""
        self.seek(0)
        if self.waiting:
            self._adopt_inputs()

    def change(self, name: str, value: int) -> None:
        self.inputs = self.inputs.fitted({name: value})
        if self.waiting and (self.steps == 0 or self.finished):
            self._adopt_inputs()

    def move_start(self, bug: int, place: complex) -> None:
        start = self.course.points[0].copy()
        start[bug] = place
        # Convert to a file's coordinates and back now, so that saving and loading will not round the places again.
        self._show(self.course.settings, read_start(on_canvas(start), len(start)))

    def open(self, inputs: PursuitSettings, start: Points | None) -> None:
        """Go to the start of another run."""
        self.inputs = inputs
        self.course = Course(inputs, start)
        self.seek(0)

    def return_to_corners(self) -> None:
        self._show(self.inputs, None)

    def caption(self) -> str:
        """The line to show over the picture, which may be empty."""
        course = self.course
        settings = course.settings
        if self.waiting:
            return "Reset (R) starts a run with the new inputs."
        if not self.finished:
            return "" if self._walked else "How far will each bug walk before they meet? Space finds out."
        if not course.closes:
            return f"These bugs have not closed in, so the run stops at the limit of {STEP_LIMIT:,} steps."
        reach = f"{MEETING_STEPS:g} steps ({MEETING_STEPS * settings.step:g} units)"
        if course.regular and course.radius(self.steps) >= WIDE_RING:
            return f"Finished: each bug is within {reach} of its target, and {settings.bugs} such gaps make a ring."
        return f"Finished: each bug is within {reach} of its target."

    def _adopt_inputs(self) -> None:
        """Switch to the run for the new inputs. Dragged bugs keep their starts, unless the sides or the bugs change."""
        old, new = self.course.settings, self.inputs
        keep = not self.course.regular and (old.sides, old.bugs) == (new.sides, new.bugs)
        self._show(new, self.course.points[0] if keep else None)

    def _show(self, settings: PursuitSettings, start: Points | None) -> None:
        """Switch to another run. A finished picture stays finished, so that it can be reshaped by hand."""
        at_end = self.finished and self.steps > 0
        self.course = Course(settings, start)
        self.seek(self.course.last_step if at_end else 0)
