"""See `game.arcade.bots.builds`."""

from game.arcade.bots.builds import build_of  # noqa: F401  # SHIM
