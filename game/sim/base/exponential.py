"""The exponential function from arithmetic alone. Unlike `math.exp`, it gives the same bits on every machine."""

from game.sim.base.units import DT

_HALVINGS = 10


def share_per_tick(rate: float) -> float:
    """1 − exp(−rate × DT): the share that is lost in one tick, of something that decays at `rate` a second.

    The method is scaling and squaring. The share is worked out for a very short time, from the Taylor series, and the
    time is then doubled again and again.

    >>> round(1 - (1 - share_per_tick(2)) ** 60, 6)  # after one second, 1 − exp(−2)
    0.864665
    """
    x: float = rate * DT / 2**_HALVINGS
    share = x * (1 - x / 2 * (1 - x / 3 * (1 - x / 4)))
    for _ in range(_HALVINGS):
        share = share * (2 - share)  # what is left is squared: 1 − share becomes (1 − share)²
    return share
