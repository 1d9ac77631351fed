"""The things that can be placed in a world, with a module for each kind."""

from game.sim.entities.emitter import Effect, Emitter
from game.sim.entities.entity import Entity
from game.sim.entities.force import FORCES, Force, Lure, Scare, Vortex
from game.sim.entities.obstacle import Obstacle, Wall
from game.sim.entities.parts import PARTS, Drain, Fan, Gate, Nest, Portal

__all__ = [
    "FORCES", "PARTS", "Drain", "Effect", "Emitter", "Entity", "Fan", "Force", "Gate", "Lure", "Nest", "Obstacle",
    "Portal", "Scare", "Vortex", "Wall",
]  # fmt: skip
