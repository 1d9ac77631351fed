"""Whether a scene's time is running, and how fast."""

from collections.abc import Callable
from dataclasses import dataclass

SPEEDS = (0.25, 0.5, 1.0, 2.0, 4.0, 8.0)


@dataclass
class Playback:
    """The player sets `paused` and `speed`; the loop sets `overloaded` while it cannot keep up."""

    paused: bool = False
    speed: float = 1.0
    overloaded: bool = False

    @property
    def speed_label(self) -> str:
        return {0.25: "¼×", 0.5: "½×"}.get(self.speed, f"{self.speed:g}×")

    def toggle(self) -> None:
        self.paused = not self.paused

    def faster(self) -> None:
        self.speed = min((each for each in SPEEDS if each > self.speed), default=SPEEDS[-1])

    def slower(self) -> None:
        self.speed = max((each for each in SPEEDS if each < self.speed), default=SPEEDS[0])

    def normal_speed(self) -> None:
        self.speed = 1.0

    def actions(self) -> dict[str, Callable[[], object]]:
        """The actions that pause and change speed, by their names in the key table."""
        return {"pause": self.toggle, "slower": self.slower, "faster": self.faster}
