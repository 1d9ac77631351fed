"""These parts are tested through the sandbox scene, so they share its fixtures."""

from tests.scenes.sandbox.conftest import _seeks_end_within_their_frame, play

__all__ = ["_seeks_end_within_their_frame", "play"]
