"""The fixtures of the tests of the level editor."""

from tests.sandbox import play  # noqa: F401
