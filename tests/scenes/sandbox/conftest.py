"""Makes the `play` fixture known to the tests here."""

import math

import pytest

from game.ui.widgets import dialogs
from tests.sandbox import play

__all__ = ["play"]


@pytest.fixture(autouse=True)
def _seeks_end_within_their_frame(monkeypatch):
    """Let every seek finish in one frame. Otherwise a test would depend on how busy the machine is."""
    monkeypatch.setattr(dialogs, "WORK_SLICE", math.inf)
