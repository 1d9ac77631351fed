"""Which tools a level can hand out, what each starts with, and keeping them true to the world."""

import contextlib
from collections.abc import Iterable, Mapping
from dataclasses import replace

from game.arcade.budget import BUDGETS, Budget, GateBudget, NestBudget, PlaceBudget, TuneBudget
from game.arcade.goal import Goal
from game.sim.base.errors import InputError
from game.sim.editing import tuning
from game.sim.scenario import Scenario

OF_A_SPECIES = GateBudget | NestBudget  # a level may hand out one of these for each species
# What a budget starts with, where its declared default would be too little to play with.
HANDED_OUT: dict[str, dict[str, object]] = {
    "lure": {"radius": 0.4, "held": True},
    "scare": {"radius": 0.25, "held": True},
    "vortex": {"radius": 0.25},
    "wall": {"count": 2, "length": 0.3, "radius": 0.008},
}


def kinds_for(world: Scenario, goal: Goal) -> list[str]:
    """A building puzzle has only tools that place something, and some things exist only in 2D."""

    def suits(tool: Budget) -> bool:
        flat_only = isinstance(tool, PlaceBudget) and (tool.kind == "wall" or tool.template.flat_only)
        return goal.mode.adapted(tool) is not None and (world.dimensions == 2 or not flat_only)

    return [kind for kind in BUDGETS if suits(first(kind, world.species[0].name, world))]


def first(kind: str, species: str, world: Scenario) -> Budget:
    """A budget as it is when it has just been handed out."""
    tool = BUDGETS[kind](kind).changed(HANDED_OUT.get(kind, {}))
    if isinstance(tool, TuneBudget):
        return slider_for(f"{species}.max_speed", world)
    return replace(tool, species=species) if isinstance(tool, OF_A_SPECIES) else tool


def slider_for(name: str, world: Scenario) -> TuneBudget:
    """Leave to change a setting, over all its range."""
    key, of_species = tuning.resolve(name, world.species)
    declared = (world.species[0] if of_species else world.settings).declared()[key]
    return TuneBudget("tune", name, declared.low, declared.high)


def species_of(tool: Budget) -> str:
    return tool.species if isinstance(tool, OF_A_SPECIES) else ""


def renamed(tool: Budget, names: Mapping[str, str]) -> Budget:
    """After species have been given other names."""
    if isinstance(tool, TuneBudget):
        owner, dot, key = tool.name.rpartition(".")
        return replace(tool, name=names.get(owner, owner) + dot + key)
    return replace(tool, species=names.get(tool.species, tool.species)) if isinstance(tool, OF_A_SPECIES) else tool


def mended(tools: Iterable[Budget], world: Scenario, goal: Goal) -> tuple[Budget, ...]:
    """Only those that a file of this world and this goal can hold."""
    kinds, names, kept = kinds_for(world, goal), [each.name for each in world.species], []
    for tool in filter(None, map(goal.mode.adapted, tools)):
        if isinstance(tool, GateBudget) and not (tool.species or tool.one_way):
            tool = replace(tool, species=names[0])
        with contextlib.suppress(InputError):
            if isinstance(tool, TuneBudget):
                tuning.resolve(tool.name, world.species)
            if tool.kind in kinds and species_of(tool) in ("", *names):
                kept.append(tool)
    return tuple({(tool.kind, species_of(tool)): tool for tool in kept}.values())
