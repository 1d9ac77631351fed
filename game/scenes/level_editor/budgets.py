"""Which tools a level can hand out, what each starts with, and how they follow changes to the level's world."""

from collections.abc import Iterable, Mapping
from dataclasses import replace

from game.arcade.budget import BUDGETS, Budget, PaintBudget, TapBudget, TuneBudget, WireBudget
from game.arcade.challenge import things_of
from game.arcade.goal import Goal
from game.arcade.goals import TurnOn
from game.sim.base.errors import InputError
from game.sim.editing import tuning
from game.sim.scenario import Scenario
from game.storage.toml.entities import emitter_kinds


def kinds_for(world: Scenario, goal: Goal) -> list[str]:
    """The kinds of tool that both the world and the goal's mode allow. Some entities exist only in 2D."""

    def suits(kind: str) -> bool:
        row = BUDGETS[kind]
        flat_only = not row.offered_in_3d or (row.entity is not None and row.entity.flat_only)
        if flat_only and world.dimensions != 2:
            return False
        return goal.mode.adapted(row.budget(kind)) is not None

    return [kind for kind in BUDGETS if suits(kind)]


def first(kind: str, species: str, world: Scenario) -> Budget:
    """A budget as it is when it has just been handed out."""
    row = BUDGETS[kind]
    tool = row.budget(kind).changed(row.starts_with)
    if isinstance(tool, TuneBudget):
        return slider_for(f"{species}.max_speed", world)
    if isinstance(tool, PaintBudget):
        if not world.layers:
            raise InputError("This world has no layer to paint. Paint a little of one, under Build.")
        return replace(tool, layer=world.layers[0].name)
    return tool.for_species(species) if tool.needs_species else tool


def slider_for(name: str, world: Scenario) -> TuneBudget:
    """A budget that lets the player change one setting over its whole range."""
    key, of_species = tuning.resolve(name, world.species)
    declared = (world.species[0] if of_species else world.settings).declared()[key]
    return TuneBudget("tune", name, declared.low, declared.high)


def renamed(tool: Budget, names: Mapping[str, str]) -> Budget:
    """The budget after species or layers have been renamed. `names` maps each old name to the new one."""
    if isinstance(tool, TuneBudget):
        owner, dot, key = tool.name.rpartition(".")
        return replace(tool, name=names.get(owner, owner) + dot + key)
    if isinstance(tool, PaintBudget):
        return replace(tool, layer=names.get(tool.layer, tool.layer))
    return tool.for_species(names.get(tool.species_name, tool.species_name))


def variants(tool: Budget, world: Scenario) -> list[str]:
    """The layers, the kinds of emitter or the species for which a level can list this kind of tool, once each."""
    if isinstance(tool, PaintBudget):
        return [each.name for each in world.layers]
    if isinstance(tool, TapBudget):
        return [name for name in emitter_kinds(world.kinds) if name != "fog"]  # fog is a tool of its own
    return [each.name for each in world.species] if tool.per_species else []


def for_variant(tool: Budget, name: str, world: Scenario) -> Budget:
    """The same budget for another of its `variants`."""
    if isinstance(tool, PaintBudget):
        return replace(tool, layer=name)
    if isinstance(tool, TapBudget):
        return replace(tool, emitter=emitter_kinds(world.kinds)[name])
    return tool.for_species(name)


def mended(tools: Iterable[Budget], world: Scenario, goal: Goal) -> tuple[Budget, ...]:
    """The budgets that a level file with this world and this goal can hold, adapted to them where that is possible."""
    kinds = kinds_for(world, goal)
    names = [each.name for each in world.species]
    kept = {}  # at most one for each kind and variant
    for tool in filter(None, map(goal.mode.adapted, tools)):
        if tool.needs_species and not tool.species_name:
            tool = tool.for_species(names[0])
        if isinstance(tool, WireBudget):
            can_be_open = things_of(world).keys() - ({goal.relay} if isinstance(goal, TurnOn) else set())
            tool = replace(tool, open=tuple(id for id in tool.open if id in can_be_open))
            tool = replace(tool, sealed=tuple(id for id in tool.sealed if id in things_of(world)))
        if tool.kind in kinds and tool.species_name in ("", *names) and not _refers_to_nothing(tool, world):
            kept[tool.kind, tool.variant] = tool
    return tuple(kept.values())


def _refers_to_nothing(tool: Budget, world: Scenario) -> bool:
    """Whether the budget is for a layer, a kind of emitter or a setting that the world no longer has."""
    if isinstance(tool, PaintBudget | TapBudget):
        return tool.variant not in variants(tool, world)
    if isinstance(tool, TuneBudget):
        try:
            tuning.resolve(tool.name, world.species)
        except InputError:
            return True
    return False
