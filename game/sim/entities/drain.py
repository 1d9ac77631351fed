"""The drain: a part that removes what enters it. `contact/openings.py` finds what has entered."""

from dataclasses import dataclass

from game.sim.base.serialise import stored
from game.sim.base.settings import setting
from game.sim.entities.entity import MOST_PARTS, Entity


@stored("Drain")
@dataclass(frozen=True)
class Drain(Entity):
    """Removes the boids and particles that enter it. `State.counters` has how many."""

    radius: float = setting(0.04, "Its radius.", 0.005, 5, unit="u", group="Drain", curved=True)
    at_least: int = setting(
        1,
        "How many it must take before its wires turn on.",
        1,
        1_000_000,
        group="Drain",
        curved=True,
        caption="Turns on at",
    )

    plural = "parts"
    most = MOST_PARTS
    flat_only = True
    sends_signal = True
    count_label = "Taken"
    count_help = "Boids and particles, since the run began"
