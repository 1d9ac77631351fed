"""Makes the `play` fixture known to the tests here."""

from tests.sandbox import play

__all__ = ["play"]
