"""The fixture that the interface's tests share."""

import pytest

from tests.driver import Driver
from tests.ui.workbench import Workbench


@pytest.fixture
def game():
    """A player at the workbench."""
    with Driver(Workbench()) as driver:
        yield driver
