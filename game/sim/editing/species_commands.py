"""The commands that add, change and remove species, and the one that puts all the tuning back."""

import dataclasses
from dataclasses import dataclass
from typing import Self, TypeVar

from game.sim.base.errors import InputError
from game.sim.base.serialise import stored
from game.sim.editing import placement
from game.sim.editing.commands import Command
from game.sim.model.releases import Flock, PlacedBoids, Release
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
    releases: tuple[Release, ...]

    @classmethod
    def of(cls, state: State) -> Self:
        weights = dict(state.custom_weights)
        values = dict(state.rule_settings)
        return cls(state.settings, state.species, weights, values, state.flocks, state.releases)

    def apply(self, state: State) -> None:
        """Users' rules that have come or gone since are left as they are."""
        check_species(self.species)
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
        state.rule_settings |= self._rule_settings_in(state)
        state.settings = self.settings
        state.flocks = self.flocks
        state.releases = self.releases

    def would_change(self, state: State) -> bool:
        return bool(self.difference_from(state)) or (self.flocks, self.releases) != (state.flocks, state.releases)

    def difference_from(self, state: State) -> str:
        """What the state has otherwise, in a player's words, or nothing."""
        if len(self.species) != len(state.species):
            return "adding a species" if len(self.species) < len(state.species) else "removing a species"
        names = [name for name, row in self.custom_weights.items() if state.custom_weights.get(name, row) != row]
        names += [name for name, each in self._rule_settings_in(state).items() if each != state.rule_settings[name]]
        for old, new in ((self.settings, state.settings), *zip(self.species, state.species, strict=True)):
            if old is not new:
                fields = (name for name, value in vars(old).items() if value != getattr(new, name))
                names += [old.declared()[name].label if name in old.declared() else _LABELS[name] for name in fields]
        names = list(dict.fromkeys(name.replace("_", " ").replace(".", " ").lower() for name in names))
        return "" if not names else f"changing {names[0]}" if len(names) == 1 else f"changing {len(names)} settings"

    def _rule_settings_in(self, state: State) -> dict[str, RuleSetting]:
        old = self.rule_settings
        now = state.rule_settings
        return {name: now[name].with_value(each.value) for name, each in old.items() if name in now}


_LABELS = {"name": "a name", "hunts": "who hunts whom", "attraction": "attraction"}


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
        if not (isinstance(each, Flock | PlacedBoids) and each.species == old):
            kept.append(each)
        elif new is not None:
            kept.append(dataclasses.replace(each, species=new))
    return tuple(kept)
