"""Compares two builds: in a player's words, and as the commands that turn one into the other."""

import dataclasses

from game.sim.editing.commands import Command, Edit
from game.sim.editing.species_commands import Retune
from game.sim.entities import Entity
from game.sim.model.build import Build
from game.sim.model.state import State

_LABELS = {  # of the fields that are no setting
    "name": "a name",
    "hunts": "who hunts whom",
    "attraction": "attraction",
    "seeks": "who seeks what",
    "eats": "who eats what",
    "lays": "who lays what",
    "becomes": "who becomes whom",
    "becomes_on": "who becomes whom",
}


def commands_to(build: Build, state: State) -> list[Command]:
    """The commands that give a state this build. Species are matched by their places in the list."""
    now = Build.of(state)
    commands: list[Command] = []
    retuned = _describe_species(build, now) or _describe_tuning(build, now)
    if retuned or (build.flocks, build.releases) != (now.flocks, now.releases):
        commands.append(Retune.to(build, state))
    ids = sorted({*now.entities, *build.entities})
    if changes := {id: build.entities.get(id) for id in ids if now.entities.get(id) != build.entities.get(id)}:
        commands.append(Edit(changes))
    return commands


def differ(one: Build, other: Build) -> bool:
    """Whether `commands_to` would have anything to do. A user's rule that only one of them has does not count."""
    return bool(describe(one, other)) or (one.flocks, one.releases) != (other.flocks, other.releases)


def describe(before: Build, after: Build) -> str:
    """What has changed in the things or the settings, such as "adding the rock", or "" if nothing has."""
    return _describe_species(before, after) or _describe_things(before, after) or _describe_tuning(before, after)


def _describe_species(before: Build, after: Build) -> str:
    """A species that has come or gone. A new one is what is named, even if others made way for it."""
    if len(before.species) == len(after.species):
        return ""
    has_new = {each.name for each in after.species} - {each.name for each in before.species}
    return "adding a species" if has_new else "removing a species"


def _describe_things(before: Build, after: Build) -> str:
    old, new = before.entities, after.entities
    changed = [id for id in new if id in old and old[id] != new[id]]
    only_moved = all(old[id].moved_to(new[id].position) == new[id] for id in changed)
    only_wired = all(unwired(old[id]) == unwired(new[id]) for id in changed)
    for verb, entities in (
        ("adding", [new[id] for id in new if id not in old]),
        ("removing", [old[id] for id in old if id not in new]),
        ("moving" if only_moved else "wiring" if only_wired else "changing", [new[id] for id in changed]),
    ):
        strokes = [each.stroke_id for each in entities if each.stroke_id]
        if count := len(entities) - len(strokes) + len(set(strokes)):  # a drawn wall is one thing
            return f"{verb} the {entities[0].kind_name}" if count == 1 else f"{verb} {count} things"
    return ""


def _describe_paint(before: Build, after: Build) -> str:
    """The first layer that has been painted, erased or filled. Filling drops a layer's strokes."""
    fills = {each.name: each.fill for each in before.layers}
    for layer in after.layers:
        old = [each for each in before.strokes if each.layer == layer.name]
        new = [each for each in after.strokes if each.layer == layer.name]
        if new and new != old:
            return f"{'painting' if new[-1].value else 'erasing'} {layer.name}"
        if not new and (old or layer.fill != fills.get(layer.name, 0)):
            return f"{'filling' if layer.fill else 'erasing'} {layer.name}"
    return "painting" if before.strokes != after.strokes else ""


def unwired(entity: Entity) -> Entity:
    """The entity as it would be if no wire had ever led to it."""
    return dataclasses.replace(entity.rewired({}), needs=Entity.needs)


def _describe_tuning(before: Build, after: Build) -> str:
    """What has changed in the layers or the settings of two builds that have equally many species."""
    if len(before.layers) > len(after.layers):
        return "removing a layer"
    if [each.name for each in before.layers] != [each.name for each in after.layers[: len(before.layers)]]:
        return "renaming a layer"
    if change := _describe_paint(before, after):
        return change
    if len(before.layers) < len(after.layers):
        return "adding a layer"
    names = [name for name, row in before.custom_weights.items() if after.custom_weights.get(name, row) != row]
    for name, setting in after.rule_settings.items():
        if name in before.rule_settings and setting.with_value(before.rule_settings[name].value) != setting:
            names.append(name)
    olds = before.settings, *before.species, *before.layers
    news = after.settings, *after.species, *after.layers
    for old, new in zip(olds, news, strict=True):
        if old is not new:
            fields = (name for name, value in vars(old).items() if value != getattr(new, name))
            names += [old.declared()[name].label if name in old.declared() else _LABELS[name] for name in fields]
    names = list(dict.fromkeys(name.replace("_", " ").replace(".", " ").lower() for name in names))
    if not names:
        return ""
    return f"changing {names[0]}" if len(names) == 1 else f"changing {len(names)} settings"
