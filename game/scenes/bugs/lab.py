"""The state of the bug scene: the run being shown, how far along it is, and the earlier runs that Undo brings back."""

from game.pursuit.course import MEETING_STEPS, STEP_LIMIT, Course, Points, PursuitSettings, on_canvas, read_start

SPEED = 2  # canvas units a tick. Bugs walk at one speed whatever their step, so that runs can be compared by eye.
WIDE_RING = 30  # canvas units; if the bugs stop at least this far from the centre, the caption explains why
MOST_STEPS_BACK = 500

Start = tuple[PursuitSettings, Points | None]  # the inputs, and the bugs' places if they are not on the corners


class Lab:
    """The run that is shown (its `course`), and how far the bugs have walked along it.

    A change takes effect at once, and the bugs stay the same share of the way along their paths.
    """

    def __init__(self, inputs: PursuitSettings, start: Points | None = None) -> None:
        self.course = Course(inputs, start)
        self._walked = self._walked_before = 0  # canvas units, at this tick and at the one before
        self._done: list[Start] = []
        self._undone: list[Start] = []
        self._in_gesture = False
        self._is_noted = False  # the present gesture has its step in `_done`

    @property
    def inputs(self) -> PursuitSettings:
        return self.course.settings

    @property
    def steps(self) -> int:
        return self._walked // self.course.settings.step

    @property
    def finished(self) -> bool:
        return self.steps == self.course.last_step

    def progress(self, blend: float) -> float:
        """The steps walked, with their fraction, at `blend` of the way from the last tick to this one."""
        return (self._walked_before + (self._walked - self._walked_before) * blend) / self.course.settings.step

    def tick(self) -> None:
        self._walked_before = self._walked
        self._walked = min(self._walked + SPEED, self.course.last_step * self.course.settings.step)

    def seek(self, steps: int) -> None:
        self._walked = self._walked_before = min(max(steps, 0), self.course.last_step) * self.course.settings.step

    def reset(self) -> None:
        self.seek(0)

    def gesture(self, begins: bool) -> None:
        """Mark the start or the end of a drag. The changes in between are undone together."""
        self._in_gesture = begins
        self._is_noted = False

    def cancel_gesture(self) -> None:
        """End the drag, and take back what it has changed."""
        if self._is_noted:
            self._show(*self._done.pop())
        self.gesture(False)

    def change(self, name: str, value: int) -> None:
        """Change an input. Dragged bugs keep their starts, unless the sides or the bugs change."""
        old, start = self._start
        new = old.fitted({name: value})
        if new != old:
            self._edit(new, start if (old.sides, old.bugs) == (new.sides, new.bugs) else None)

    def move_start(self, bug: int, place: complex) -> None:
        start = self.course.points[0].copy()
        start[bug] = place
        # Convert to a file's coordinates and back now, so that saving and loading will not round the places again.
        self._edit(self.inputs, read_start(on_canvas(start), len(start)))

    def open(self, inputs: PursuitSettings, start: Points | None) -> None:
        """Go to the start of another run."""
        self._edit(inputs, start)
        self.seek(0)

    def return_to_corners(self) -> None:
        self._edit(self.inputs, None)

    def undo(self) -> bool:
        """Take back the last change, and return whether there was one."""
        return self._step(self._done, self._undone)

    def redo(self) -> bool:
        return self._step(self._undone, self._done)

    def caption(self) -> str:
        """The line to show over the picture, which may be empty."""
        course = self.course
        settings = course.settings
        if not self.finished:
            return "" if self._walked else "How far will each bug walk before they meet? Space finds out."
        if not course.closes:
            return f"These bugs have not closed in, so the run stops at the limit of {STEP_LIMIT:,} steps."
        reach = f"{MEETING_STEPS:g} steps ({MEETING_STEPS * settings.step:g} units)"
        if course.regular and course.radius(self.steps) >= WIDE_RING:
            return f"Finished: each bug is within {reach} of its target, and {settings.bugs} such gaps make a ring."
        return f"Finished: each bug is within {reach} of its target."

    @property
    def _start(self) -> Start:
        return self.inputs, None if self.course.regular else self.course.points[0].copy()

    def _edit(self, inputs: PursuitSettings, start: Points | None) -> None:
        if not self._is_noted:
            self._done = [*self._done, self._start][-MOST_STEPS_BACK:]
            self._undone = []
        self._is_noted = self._in_gesture
        self._show(inputs, start)

    def _step(self, source: list[Start], destination: list[Start]) -> bool:
        if not source:
            return False
        destination.append(self._start)
        self._is_noted = False
        self._show(*source.pop())
        return True

    def _show(self, inputs: PursuitSettings, start: Points | None) -> None:
        """Switch to another run. A finished picture stays finished, so that it can be reshaped by hand."""
        share = self.steps / (self.course.last_step or 1)
        self.course = Course(inputs, start)
        self.seek(round(share * self.course.last_step))
