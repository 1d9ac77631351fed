"""The three-star builds of the puzzles in the fifth chapter, by the names of their levels."""

from game.arcade.bots.pieces import Plan

BUILDS: dict[str, Plan] = {}
