"""The public Python API. Users reach these names through the top package, as in `game.create`."""

from game.api.experiments import sweep
from game.api.opening import create, load, play
from game.api.world import World
from game.pursuit.run import Pursuit
from game.sim.boids.custom.action import Action
from game.sim.boids.custom.layer import layer
from game.sim.boids.custom.memory import memory
from game.sim.boids.custom.settings import setting
from game.sim.boids.rules import Rule
from game.sim.boids.view import Boids
from game.sim.neighbours.perception import Perception

__all__ = [
    "Action",
    "Boids",
    "Perception",
    "Pursuit",
    "Rule",
    "World",
    "create",
    "layer",
    "load",
    "memory",
    "play",
    "setting",
    "sweep",
]
