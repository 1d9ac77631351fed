"""The things that can be placed in a world, with a module for each kind. `entity.py` has what they all share.

To add a kind of part, write its module and list it in `PARTS`. Files, saves, the API and the side panel then know it.
docs/architecture.md names the three other places: what it does in a tick, its painter, and its tool.
"""

from game.sim.entities.button import PushButton
from game.sim.entities.clock import Clock
from game.sim.entities.drain import Drain
from game.sim.entities.emitter import Emitter
from game.sim.entities.emitter_settings import Effect
from game.sim.entities.entity import Entity
from game.sim.entities.fan import Fan
from game.sim.entities.force import Force, ForceField, Lure, Scare, Vortex
from game.sim.entities.gate import Gate
from game.sim.entities.nest import Nest
from game.sim.entities.obstacle import Obstacle
from game.sim.entities.portal import Portal
from game.sim.entities.relay import Relay
from game.sim.entities.sensor import Sensor
from game.sim.entities.wall import Barrier, Wall

# By the name that files and the API use.
FORCES: dict[str, type[Force]] = {"lure": Lure, "scare": Scare, "vortex": Vortex}
PARTS: dict[str, type[Entity]] = {
    "fan": Fan, "drain": Drain, "portal": Portal, "gate": Gate, "nest": Nest,
    "sensor": Sensor, "clock": Clock, "button": PushButton, "relay": Relay,
}  # fmt: skip

__all__ = [
    "FORCES", "PARTS", "Barrier", "Clock", "Drain", "Effect", "Emitter", "Entity", "Fan", "Force", "ForceField", "Gate",
    "Lure", "Nest", "Obstacle", "Portal", "PushButton", "Relay", "Scare", "Sensor", "Vortex", "Wall",
]  # fmt: skip
