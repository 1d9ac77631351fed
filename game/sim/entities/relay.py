"""The relay: a part that passes on what its wires say, and can remember it."""

from dataclasses import dataclass

from game.sim.base.serialise import stored
from game.sim.base.settings import setting
from game.sim.entities.entity import MOST_PARTS, Entity


@stored("Relay")
@dataclass(frozen=True)
class Relay(Entity):
    """Its input is on while its wires would let a thing work. With several wires it is an AND gate, or an OR gate."""

    mode: str = setting(
        "follow",
        "Follow is on while its wires are. Hold stays on after that. Toggle flips each time that they turn on.",
        choices=("follow", "hold", "toggle"),
        group="Relay",
    )
    delay: float = setting(0.0, "How long a change takes to get through.", 0, 60, unit="s", group="Relay", curved=True)
    radius: float = setting(
        0.025, "How large it is drawn.", 0.005, 5, unit="u", group="Relay", curved=True, advanced=True
    )

    plural = "parts"
    most = MOST_PARTS
    flat_only = True
    sends_signal = True

    def next_output(self, is_on: bool, input_before: bool, input_now: bool) -> bool:
        match self.mode:
            case "hold":
                return is_on or input_now
            case "toggle":
                return is_on != (input_now and not input_before)
        return input_now
