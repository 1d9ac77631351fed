"""A run of the bug problem as the contents of a CSV file."""

from game.pursuit.course import Course, on_canvas


def csv(course: Course, steps: int) -> bytes:
    """One row for each bug at each step from 0 to `steps`, in canvas units, with every digit of the float64."""
    places = on_canvas(course.points[: steps + 1]).tolist()
    rows = (f"{step},{bug},{x!r},{y!r}\n" for step, row in enumerate(places) for bug, (x, y) in enumerate(row))
    return ("step,bug,x,y\n" + "".join(rows)).encode()
