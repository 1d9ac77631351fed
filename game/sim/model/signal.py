"""What a source of wires remembers during a run. `sim/wires/` has the rules."""

from dataclasses import dataclass

from game.sim.base.serialise import stored


@stored("Signal")
@dataclass(frozen=True)
class Signal:
    on: bool = False
    pressed_until: int = 0  # for a button: the tick at which it turns off again

    # For a relay. A change of its input waits in `due` until its delay is over, and then changes `delayed_input`.
    input: bool | None = None  # None until its first tick
    due: tuple[int, ...] = ()  # ticks
    delayed_input: bool = False
