"""The three-star builds of the puzzles in the sixth chapter, by the names of their levels."""

from game.arcade.bots.pieces import Plan

BUILDS: dict[str, Plan] = {}
