"""The table of budgets agrees with the kinds of entity that there are."""

from dataclasses import replace

import pytest

from game.arcade.budget import BUDGETS, PlaceBudget
from game.sim.editing.commands import Place
from game.sim.entities import FORCES, PARTS

PLACING = [kind for kind, row in BUDGETS.items() if row.entity]


def test_every_force_and_part_has_a_budget_under_its_own_name():
    kinds = FORCES | PARTS
    for name in kinds:
        assert BUDGETS[name].entity is kinds[name]


def test_a_row_names_an_entity_only_if_its_tool_places_one():
    assert [kind for kind, row in BUDGETS.items() if issubclass(row.budget, PlaceBudget)] == PLACING


@pytest.mark.parametrize("kind", ["wall", "gate"])
def test_a_wall_or_a_gate_that_is_too_long_does_not_fit(kind):
    tool = BUDGETS[kind].budget(kind)
    assert tool.fits(tool.template)
    assert not tool.fits(replace(tool.template, half=(tool.length, 0.0)))


@pytest.mark.parametrize("kind", PLACING)
def test_what_one_budget_places_is_covered_by_no_other(kind):
    tools = {each: BUDGETS[each].budget(each).for_species("red") for each in PLACING}
    placing = Place(tools[kind].template)
    assert [each for each, tool in tools.items() if tool.covers(placing)] == [kind]
