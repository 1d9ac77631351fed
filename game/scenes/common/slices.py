"""Long work that a scene does a slice at a time, so that no frame waits for it."""

import time
from collections.abc import Iterable


def work_for(seconds: float, work: Iterable[object]) -> bool:
    """Take steps of `work`, at least one, until the time is up. Return True if time ran out, False if the work did."""
    deadline = time.perf_counter() + seconds
    return any(time.perf_counter() > deadline for _ in work)
