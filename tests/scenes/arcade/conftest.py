"""The fixtures of the tests of the game scenes."""

from tests.sandbox import play  # noqa: F401
from tests.scenes.arcade.games import level, start  # noqa: F401
