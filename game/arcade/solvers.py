"""See `game.arcade.bots.solvers`."""

from game.arcade.bots.solvers import attempt, shepherd  # noqa: F401  # SHIM
