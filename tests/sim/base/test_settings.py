"""Reading and refusing values."""

import numpy as np
import pytest

from game.sim.base.errors import InputError
from game.sim.model.species import Species
from game.sim.model.world_settings import WorldSettings

DECLARED = {**WorldSettings.declared(), **Species.declared()}


@pytest.mark.parametrize(
    ("name", "given", "read"),
    [
        ("agility", 1, 1.0),
        ("agility", " 0.25 ", 0.25),
        ("agility", np.float32(0.5), 0.5),
        ("boids", "1e3", 1000),
        ("boids", np.int64(7), 7),
        ("edges", " Field", "field"),
        ("count_self", "ON", True),
        ("count_self", np.False_, False),
        ("colour", "#ff00aa", "#FF00AA"),
    ],
)
def test_a_value_is_read_as_its_settings_own_type(name, given, read):
    value = DECLARED[name].check(given)
    assert value == read and type(value) is type(read)


@pytest.mark.parametrize(
    ("name", "given", "cause"),
    [
        ("agility", 1.5, "from 0 to 1"),
        ("agility", "nan", "from 0 to 1"),
        ("agility", "0,5", "decimal comma"),
        ("agility", True, "a number"),
        ("agility", None, "a number"),
        pytest.param("agility", 10**5000, "a huge number", id="huge"),
        ("boids", 2.5, "whole number"),
        ("edges", "warp", "Did you mean 'wrap'"),
        ("edges", 3, "one of wrap, field"),
        ("count_self", np.zeros(3), "true or false"),
        ("colour", "red", "#FFC857"),
    ],
)
def test_a_bad_value_is_refused_with_what_is_allowed(name, given, cause):
    with pytest.raises(InputError, match=cause):
        DECLARED[name].check(given)
