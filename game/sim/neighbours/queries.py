"""SHIM"""

from game.sim.neighbours.fast_queries import Pairs as Pairs  # SHIM
