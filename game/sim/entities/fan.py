"""The fan: a part that blows boids and particles one way. `force.pull_at` works out its push."""

from dataclasses import dataclass

from game.sim.base.serialise import stored
from game.sim.base.settings import setting
from game.sim.base.trig import PI, sin_cos
from game.sim.base.units import Point
from game.sim.entities.entity import MOST_PARTS
from game.sim.entities.force import ForceField


@stored("Fan")
@dataclass(frozen=True)
class Fan(ForceField):
    """A wind in one direction, within a disc round it. It is strongest in the middle, and fades to the rim."""

    radius: float = setting(0.2, "How far it reaches.", 0.02, 50, unit="u", group="Fan", curved=True)
    strength: float = setting(2.0, "How hard it blows.", 0, 10, unit="u/s²", group="Fan")
    direction: float = setting(0.0, "Where it blows: 0 is right and -90 up.", -180, 180, unit="°", group="Fan")

    plural = "parts"
    most = MOST_PARTS
    flat_only = True

    @property
    def wind(self) -> Point:
        sin, cos = sin_cos(self.direction * PI / 180)
        return float(cos * self.strength), float(sin * self.strength)
