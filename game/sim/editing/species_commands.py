"""The commands that add, change and remove species, and the one that puts all the tuning back."""

import dataclasses
import itertools
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Self, TypeVar

from game.sim.base.errors import InputError
from game.sim.base.serialise import stored
from game.sim.editing import placement
from game.sim.editing.commands import Command
from game.sim.layers import paint
from game.sim.model.build import Build
from game.sim.model.layer import BrushStroke, Layer, check_layers, check_strokes, with_layer_renamed
from game.sim.model.releases import Flock, Release, species_of
from game.sim.model.species import Species, check_species, index_of
from game.sim.model.state import RuleSetting, State
from game.sim.model.world_settings import WorldSettings

R = TypeVar("R", bound=Release)


@stored("AddSpecies")
@dataclass(frozen=True)
class AddSpecies(Command):
    """It has no boids until some are released, or until a reset gives it its share. Users' rules do not steer it."""

    species: Species

    def apply(self, state: State) -> None:
        check_species((*state.species, self.species))
        check_layers(state.layers, [self.species], len(state.size))
        _set_species(state, (*state.species, self.species))
        if state.flocks:
            count = sum(each.count for each in state.flocks) // len(state.species)
            middle = (0.5, 0.5)
            state.flocks += (Flock(self.species.name, middle, min(count, state.settings.boids), 0.4, aligned=False),)


@stored("ReplaceSpecies")
@dataclass(frozen=True)
class ReplaceSpecies(Command):
    """Rename a species, or change whom it hunts and is drawn to, by giving it as it shall be."""

    name: str
    species: Species

    def apply(self, state: State) -> None:
        index = index_of(self.name, state.species)
        old, new = state.species[index].name, self.species.name
        listed = (*state.species[:index], self.species, *state.species[index + 1 :])
        check_species(species := tuple(each.with_species_renamed(old, new) for each in listed))
        check_layers(state.layers, species, len(state.size))
        state.species = species
        if new != old:
            _rename(state, old, new)


@stored("RemoveSpecies")
@dataclass(frozen=True)
class RemoveSpecies(Command):
    """Its boids go with it."""

    name: str

    def apply(self, state: State) -> None:
        index = index_of(self.name, state.species)
        if len(state.species) == 1:
            raise InputError("A world needs at least one species.")
        name = state.species[index].name
        state.keep_boids(state.boids.species != index)
        state.boids.species[state.boids.species > index] -= 1
        state.custom_weights = {rule: row[:index] + row[index + 1 :] for rule, row in state.custom_weights.items()}
        state.species = tuple(each.with_species_renamed(name, None) for each in state.species if each.name != name)
        _rename(state, name, None)


@stored("Retune")
@dataclass(frozen=True)
class Retune(Command):
    """Put back all of a build but its entities, as undo does. Species are matched by their places in the list."""

    settings: WorldSettings
    species: tuple[Species, ...]
    custom_weights: dict[str, tuple[float, ...]]
    rule_settings: dict[str, RuleSetting]
    flocks: tuple[Flock, ...] | None
    releases: tuple[Release, ...]  # these follow the first `same_releases`
    same_releases: int = 0  # how many of the state's releases stay. Logging them all each time would bloat a save.
    layers: tuple[Layer, ...] = ()
    strokes: tuple[BrushStroke, ...] = ()  # these follow the first `same_strokes`
    same_strokes: int = 0

    @classmethod
    def to(cls, build: Build, state: State) -> Self:
        """The command that gives this state the tuning of that build."""
        same_releases = _common_start(build.releases, state.releases)
        same_strokes = _common_start(build.strokes, state.strokes)
        return cls(
            build.settings,
            build.species,
            dict(build.custom_weights),
            dict(build.rule_settings),
            build.flocks,
            build.releases[same_releases:],
            same_releases,
            build.layers,
            build.strokes[same_strokes:],
            same_strokes,
        )

    def apply(self, state: State) -> None:
        """Users' rules that have come or gone since are left as they are."""
        check_species(self.species)
        check_layers(self.layers, self.species, len(state.size))
        strokes = state.strokes[: self.same_strokes] + self.strokes
        check_strokes(strokes, self.layers)
        weights = {name: row for name, row in self.custom_weights.items() if name in state.custom_weights}
        if any(len(row) != len(self.species) for row in weights.values()):
            raise InputError("A rule needs one weight for each species.")
        renamed = [(old.name, new.name) for old, new in zip(state.species, self.species, strict=False)]
        if len(self.species) < len(state.species):
            state.keep_boids(state.boids.species < len(self.species))
        _set_species(state, self.species)
        for old, new in renamed:
            if old != new:
                _rename(state, old, new)
        state.custom_weights |= weights
        for name, each in self.rule_settings.items():
            if name in state.rule_settings:
                state.rule_settings[name] = state.rule_settings[name].with_value(each.value)
        state.settings = self.settings
        state.flocks = self.flocks
        state.releases = state.releases[: self.same_releases] + self.releases
        self._set_layers(state, strokes)

    def _set_layers(self, state: State, strokes: tuple[BrushStroke, ...]) -> None:
        """A layer that has only had its name changed keeps its values."""
        names = [each.name for each in self.layers]
        for old, new in zip(state.layers, self.layers, strict=False):
            if old.name not in names and new.name not in state.cells:
                state.cells[new.name] = state.cells.pop(old.name)
                state.strokes = with_layer_renamed(state.strokes, old.name, new.name)
                state.layers = tuple(
                    dataclasses.replace(old, name=new.name) if each is old else each for each in state.layers
                )
        paint.set_layers(state, self.layers, strokes)


def _common_start(one: Sequence[object], other: Sequence[object]) -> int:
    """How many items at the start of two sequences are equal."""
    pairs = zip(one, other, strict=False)
    return sum(1 for _ in itertools.takewhile(lambda pair: pair[0] == pair[1], pairs))


def _set_species(state: State, species: tuple[Species, ...]) -> None:
    spare = (0.0,) * len(species)
    state.custom_weights = {name: (row + spare)[: len(species)] for name, row in state.custom_weights.items()}
    state.species = species


def _rename(state: State, old: str, new: str | None) -> None:
    """Follow a species' change of name, or with None its removal, in the entities and the starting flocks."""
    entities = {id: each.with_species_renamed(old, new) for id, each in state.entities.items()}
    placement.put(state, {id: each for id, each in entities.items() if each != state.entities[id]})
    state.releases = _renamed(state.releases, old, new)
    state.flocks = state.flocks and _renamed(state.flocks, old, new)


def _renamed(releases: tuple[R, ...], old: str, new: str | None) -> tuple[R, ...]:
    kept = []
    for each in releases:
        if species_of(each) != old:
            kept.append(each)
        elif new is not None:
            renamed: dict[str, Any] = {"species": new}
            kept.append(dataclasses.replace(each, **renamed))
    return tuple(kept)
