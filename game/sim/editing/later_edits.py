"""The edits that lie in the future of a run that has been rewound.

An edit made while rewound starts a new future, and the old one is dropped. So that nothing built in the old future is
lost, those edits are first made again in the present.
"""

import collections
import contextlib
import dataclasses
from collections.abc import Callable, Iterator, Sequence
from typing import Any, TypeVar

import numpy as np

from game.sim.base import serialise
from game.sim.base.errors import InputError
from game.sim.base.particle_pool import Particles
from game.sim.editing import releases
from game.sim.editing.commands import AddBoids, Command, Edit, EraseBoids, Move, Remove, Replace, Shift, Spawn
from game.sim.editing.differences import commands_to
from game.sim.editing.layer_commands import AddLayer, RemoveLayer, RenameLayer
from game.sim.editing.rule_commands import AddRule, RemoveRule
from game.sim.editing.species_commands import AddSpecies, RemoveSpecies, ReplaceSpecies, Retune
from game.sim.entities import Entity
from game.sim.model.build import Build
from game.sim.model.releases import Release, species_of
from game.sim.model.state import State

T = TypeVar("T")


def build_after(state: State, later: Sequence[Command], growth: float) -> Build:
    """The build that these commands lead to. They are applied to a copy with no boids, and no time passes."""
    nobody = state.boids.only(np.zeros(0, np.intp))
    bare = serialise.copy(dataclasses.replace(state, boids=nobody, particles=Particles(), pilot=None, other_pilots=[]))
    for command in later:
        with contextlib.suppress(InputError):  # it was meant for a boid, as a pilot's orders are
            if not isinstance(command, Spawn | AddBoids):
                command.apply(bare)
            if isinstance(command, Spawn | EraseBoids) and command.kept:
                bare.releases += releases.releases_of(command, bare, nobody, growth)
    return Build.of(bare)


def bring_along(
    state: State, later: Sequence[Command], latest: Build, growth: float, do: Callable[[Command], object]
) -> None:
    """Give a rewound state the `latest` build, which the `later` commands led to. `do` carries out each command."""
    new_releases = list(_not_among(latest.releases, state.releases))
    for command in later:
        if _changes_who_is_who(command, state):
            do(command)
    for command in commands_to(latest, state):
        do(command)
    for release in new_releases:
        with contextlib.suppress(InputError):  # there is no room for its boids now, but the build keeps it
            do(releases.command_for(release, state, growth))
    for command in commands_to(latest, state):  # before the first tick, each release has just been noted again
        do(command)


def _changes_who_is_who(command: Command, state: State) -> bool:
    """Whether a command adds, removes or renames a species, a layer or a user's rule.

    Such commands are given again in their order. Comparing builds could not tell a renamed species from a new one.
    """
    match command:
        case ReplaceSpecies():
            return command.species.name != command.name
        case Retune():
            return [each.name for each in command.species] != [each.name for each in state.species]
    return isinstance(command, AddSpecies | RemoveSpecies | AddLayer | RenameLayer | RemoveLayer | AddRule | RemoveRule)


def _not_among(wanted: Sequence[Release], present: Sequence[Release]) -> Iterator[Release]:
    """The releases that have not happened yet. Names of species are ignored, because they may have changed."""

    def unnamed(release: Release) -> Release:
        nameless: dict[str, Any] = {"species": ""} if species_of(release) else {}
        return dataclasses.replace(release, **nameless)

    unmatched = collections.Counter(map(unnamed, present))
    for release in wanted:
        unmatched[unnamed(release)] -= 1
        if unmatched[unnamed(release)] < 0:
            yield release


def rebased(command: Command, seen: Build, latest: Build) -> Command | None:
    """A command that was made while looking at an earlier build, rewritten to suit the latest one.

    It changes only what the player changed. The result is None if the thing that it acts on was removed later.
    """
    gone = seen.entities.keys() - latest.entities.keys()

    def merged_entity(id: int, entity: Entity) -> Entity:
        return _merged(seen.entities[id], entity, latest.entities[id]) if id in seen.entities else entity

    match command:
        case Move() | Remove() | Replace() if command.id in gone:
            return None
        case Replace():
            return Replace(command.id, merged_entity(command.id, command.entity))
        case Shift():
            return Shift(tuple(id for id in command.ids if id not in gone), command.offset)
        case Edit():
            changes = {id: entity for id, entity in command.changes.items() if id not in gone}
            return Edit({id: entity and merged_entity(id, entity) for id, entity in changes.items()})
        case ReplaceSpecies():
            versions = [each for build in (seen, latest) for each in build.species if each.name == command.name]
            if len(versions) == 2:
                return ReplaceSpecies(command.name, _merged(versions[0], command.species, versions[1]))
    return command


def _merged(seen: T, mine: T, latest: Any) -> T:
    """A three-way merge: `latest`, with each field in which `mine` differs from `seen`."""
    changes = {name: value for name, value in vars(mine).items() if value != getattr(seen, name)}
    merged: T = dataclasses.replace(latest, **changes)
    return merged
