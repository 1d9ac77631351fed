"""The short run of `tests.fuzz`."""

import pytest

from tests.fuzz import fuzz


@pytest.mark.slow
def test_damaged_input_opens_and_plays_or_is_refused_in_one_line(tmp_path):
    outcomes = fuzz(240, 0, tmp_path)
    assert len(outcomes) == 8 and min(outcomes.values()) >= 3
