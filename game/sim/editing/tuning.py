"""Reads and changes settings by name: `edges`, `red.agility`, or `agility` for every species."""

from collections.abc import Sequence

from game.sim.base.errors import InputError, brief, unknown
from game.sim.base.settings import Setting, Value
from game.sim.model.species import MAX_WEIGHT, Species, index_of
from game.sim.model.state import State
from game.sim.model.world_settings import WorldSettings


def rule_weight(name: str) -> Setting:
    """The declaration of the weight of a user's rule."""
    return Setting(
        name, 1.0, "The weight of a rule added from Python.", -2 * MAX_WEIGHT, 2 * MAX_WEIGHT, group="Your rules"
    )


def resolve(name: object, species: Sequence[Species], custom: Sequence[str] = ()) -> tuple[str, Sequence[int]]:
    """Split a name into the setting and the species that it addresses: none for a setting of the world."""
    if not isinstance(name, str):
        raise InputError(f"A setting's name must be text, not {brief(name)}.")
    owner, dot, key = name.strip().lower().rpartition(".")
    if not dot and key in WorldSettings.declared():
        return key, ()
    per_species = [*Species.declared(), *custom]
    if key not in per_species:
        raise unknown(
            "species setting" if dot else "setting",
            key,
            per_species if dot else [*WorldSettings.declared(), *per_species],
        )
    return key, [index_of(owner, species)] if dot else range(len(species))


def tuned(
    settings: WorldSettings, species: tuple[Species, ...], name: str, value: object
) -> tuple[WorldSettings, tuple[Species, ...]]:
    """The world's settings and its species after one change."""
    key, chosen = resolve(name, species)
    if not chosen:
        return settings.changed({key: value}), species
    return settings, tuple(each.changed({key: value}) if k in chosen else each for k, each in enumerate(species))


def declaration_of(state: State, name: str) -> Setting:
    key, chosen = resolve(name, state.species, list(state.custom_weights))
    return rule_weight(key) if key in state.custom_weights else (Species if chosen else WorldSettings).declared()[key]


def values_of(state: State, name: str) -> list[Value]:
    """The one value of a setting of the world, or the value for each species that the name addresses."""
    key, chosen = resolve(name, state.species, list(state.custom_weights))
    if key in state.custom_weights:
        return [state.custom_weights[key][k] for k in chosen]
    return [getattr(state.species[k], key) for k in chosen] or [getattr(state.settings, key)]


def change(state: State, name: str, value: Value) -> None:
    key, chosen = resolve(name, state.species, list(state.custom_weights))
    if key in state.custom_weights:
        weight = float(rule_weight(key).check(value))
        state.custom_weights[key] = tuple(
            weight if k in chosen else old for k, old in enumerate(state.custom_weights[key])
        )
    else:
        state.settings, state.species = tuned(state.settings, state.species, name, value)
