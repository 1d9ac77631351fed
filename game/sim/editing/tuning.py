"""Reads and changes settings by name.

A name is `edges` for the world, `red.agility` for one species, `agility` for all species, `grass.growth` for a layer,
or `zones.reach` for a user's rule.
"""

from collections.abc import Sequence

from game.sim.base.errors import InputError, brief, unknown
from game.sim.base.settings import Setting, Value
from game.sim.layers import paint
from game.sim.model.layer import Layer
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
    if not dot and key in WorldSettings.declared() and key not in custom:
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


def of_a_layer(name: object, layers: Sequence[Layer]) -> tuple[Layer, str] | None:
    """The layer and the setting that a name such as `grass.growth` stands for, if it begins with a layer's name."""
    owner, _, key = name.strip().lower().rpartition(".") if isinstance(name, str) else ("", "", "")
    layer = next((each for each in layers if each.name == owner), None)
    if layer and key not in Layer.declared():
        raise unknown("layer setting", key, Layer.declared())
    return (layer, key) if layer else None


def tuned_layers(layers: tuple[Layer, ...], name: str, value: object) -> tuple[Layer, ...]:
    """The layers after one change. The name must be that of a layer's setting."""
    found = of_a_layer(name, layers)
    assert found is not None
    layer, key = found
    return tuple(each.changed({key: value}) if each is layer else each for each in layers)


def _of_a_rule(state: State, name: object) -> str | None:
    """The name of a setting that a user's rule has declared, if this is one."""
    key = name.strip().lower() if isinstance(name, str) else ""
    rule = key.rpartition(".")[0]
    has_other_owner = rule in state.counts() or rule in state.cells
    if key not in state.rule_settings and rule in state.custom_weights and not has_other_owner:
        raise unknown("setting", key, (each for each in state.rule_settings if each.startswith(f"{rule}.")))
    return key if key in state.rule_settings else None


def declaration_of(state: State, name: str) -> Setting:
    if own := _of_a_rule(state, name):
        return state.rule_settings[own].declaration(own)
    if found := of_a_layer(name, state.layers):
        return Layer.declared()[found[1]]
    key, chosen = resolve(name, state.species, list(state.custom_weights))
    return rule_weight(key) if key in state.custom_weights else (Species if chosen else WorldSettings).declared()[key]


def values_of(state: State, name: str) -> list[Value]:
    """The one value of a setting of the world, or the value for each species that the name addresses."""
    if own := _of_a_rule(state, name):
        return [state.rule_settings[own].typed(state.rule_settings[own].value)]
    if found := of_a_layer(name, state.layers):
        return [getattr(*found)]
    key, chosen = resolve(name, state.species, list(state.custom_weights))
    if key in state.custom_weights:
        return [state.custom_weights[key][k] for k in chosen]
    return [getattr(state.species[k], key) for k in chosen] or [getattr(state.settings, key)]


def change(state: State, name: str, value: Value) -> None:
    if own := _of_a_rule(state, name):
        state.rule_settings[own] = state.rule_settings[own].with_value(float(declaration_of(state, own).check(value)))
        return
    if of_a_layer(name, state.layers):
        paint.set_layers(state, tuned_layers(state.layers, name, value), state.strokes)
        return
    key, chosen = resolve(name, state.species, list(state.custom_weights))
    if key in state.custom_weights:
        weight = float(rule_weight(key).check(value))
        state.custom_weights[key] = tuple(
            weight if k in chosen else old for k, old in enumerate(state.custom_weights[key])
        )
    else:
        state.settings, state.species = tuned(state.settings, state.species, name, value)
