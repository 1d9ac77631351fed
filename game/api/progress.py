"""The progress bar of a long call."""

import contextlib
from collections.abc import Callable, Iterator


@contextlib.contextmanager
def bar(total: int, unit: str, shown: bool) -> Iterator[Callable[[int], object]]:
    """Yields a function to tell how many are done. The bar is on standard error, which a notebook shows too."""
    if not shown:
        yield lambda done: None
        return
    from tqdm import tqdm  # slow to import

    with tqdm(total=total, unit=unit) as meter:
        yield lambda done: meter.update(done - meter.n)
