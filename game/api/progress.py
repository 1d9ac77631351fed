"""The progress bar of a long call."""

import contextlib
from collections.abc import Callable, Iterator


@contextlib.contextmanager
def bar(total: int, unit: str, shown: bool) -> Iterator[Callable[[int], object]]:
    """Show a progress bar if `shown`. Yields a function to call with the number of units done so far.

    The bar is written to standard error, which a notebook shows too.
    """
    if not shown:
        yield lambda done: None
        return
    from tqdm import tqdm  # slow to import

    with tqdm(total=total, unit=unit) as meter:
        yield lambda done: meter.update(done - meter.n)
