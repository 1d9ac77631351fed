"""The button: a part that a player presses. The command `Press` does that."""

from dataclasses import dataclass

from game.sim.base.serialise import stored
from game.sim.base.settings import setting
from game.sim.entities.entity import MOST_PARTS, Entity


@stored("PushButton")
@dataclass(frozen=True)
class PushButton(Entity):
    """On for a while after each press."""

    duration: float = setting(
        0.5, "How long it stays on after a press.", 0.02, 600, unit="s", group="Button", curved=True
    )
    radius: float = setting(
        0.025, "How large it is drawn.", 0.005, 5, unit="u", group="Button", curved=True, advanced=True
    )

    plural = "parts"
    most = MOST_PARTS
    flat_only = True
    sends_signal = True

    @property
    def kind_name(self) -> str:
        return "button"
