"""The clock: a part that turns on and off by itself."""

from dataclasses import dataclass

from game.sim.base.serialise import stored
from game.sim.base.settings import setting
from game.sim.base.units import TICKS_PER_SECOND
from game.sim.entities.entity import MOST_PARTS, Entity


@stored("Clock")
@dataclass(frozen=True)
class Clock(Entity):
    """On for the first part of every period. All clocks count from the start of the run, so they keep in step."""

    period: float = setting(
        2.0, "The time from one turning on to the next.", 0.03, 600, unit="s", group="Clock", curved=True
    )
    duty: float = setting(
        0.5, "The share of each period for which it is on.", group="Clock", caption="Share of the time on"
    )
    radius: float = setting(
        0.025, "How large it is drawn.", 0.005, 5, unit="u", group="Clock", curved=True, advanced=True
    )

    plural = "parts"
    most = MOST_PARTS
    flat_only = True
    sends_signal = True

    def is_on_at(self, tick: int) -> bool:
        """
        >>> [Clock((0, 0), period=1, duty=0.25).is_on_at(tick) for tick in (0, 14, 15, 59, 60)]
        [True, True, False, False, True]
        """
        period = round(self.period * TICKS_PER_SECOND)
        return tick % period < round(self.duty * period)
