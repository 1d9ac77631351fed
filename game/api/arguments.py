"""Checks what users pass to the API, and turns it into what the simulation takes."""

import dataclasses
import unicodedata
from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from game.sim.base.errors import InputError, brief
from game.sim.boids.rules import Rule
from game.sim.model.species import LAYER_AMOUNTS, Species

_TABLES = {  # the fields of a species that are given as a dictionary, and what an error says about each
    "attraction": "species to numbers, such as {'red': 0.5}",
    **dict.fromkeys(LAYER_AMOUNTS, "layers to numbers, such as {'grass': 1}"),
    "becomes_on": "layers to species, such as {'mud': 'stuck'}",
}


def as_name(given: object) -> str:
    """A name in the form that the simulation stores: trimmed, in lower case, and in Unicode form NFC."""
    if not isinstance(given, str):
        raise InputError(f"A name must be text, not {brief(given)}.")
    return unicodedata.normalize("NFC", given.strip().lower())


def changed_species(species: Species, settings: dict[str, Any]) -> Species:
    """A copy of `species` with `settings` applied. They may include its name, and the fields that name other things."""
    fields: dict[str, Any] = {
        "name": as_name(settings.pop("name", species.name)),
        "hunts": tuple(dict.fromkeys(map(as_name, as_list(settings.pop("hunts", species.hunts))))),
        "becomes": as_name(settings.pop("becomes", species.becomes) or ""),
    }
    for field, example in _TABLES.items():
        table = settings.pop(field, dict(getattr(species, field)))
        if not isinstance(table, Mapping):
            raise InputError(f"{field} must map {example}, not {brief(table)}.")
        fields[field] = tuple(
            (as_name(name), as_name(value) if field == "becomes_on" else value) for name, value in table.items()
        )
    return dataclasses.replace(species, **fields).changed(settings)


def as_numbers(values: object, what: str) -> NDArray[np.float64]:
    """`values` as an array of finite numbers. `what` names the argument in the error message."""
    try:
        array = np.asarray(values)
    except ValueError:  # rows of different lengths
        array = np.asarray(None)
    if array.dtype.kind not in "iuf" or not np.isfinite(array).all():
        raise InputError(f"{what} must hold only finite numbers (no NaN), in rows of one length, not {brief(values)}.")
    return array.astype(np.float64)


def check_inside(positions: NDArray[np.float64]) -> None:
    outside = positions[(positions < 0) | (positions > 1)]
    if len(outside):
        raise InputError(f"Positions are normalised: each coordinate must be from 0 to 1, not {outside[0]:g}.")


def as_list(one_or_many: object) -> list[Any]:
    """A list of the items of an iterable. Anything else, and also a string, becomes a list of one item."""
    return list(one_or_many) if np.iterable(one_or_many) and not isinstance(one_or_many, str) else [one_or_many]


def checked_rule(rule: object) -> Rule:
    if not isinstance(rule, Rule):
        raise InputError(f"A rule must be an instance of a subclass of game.Rule, such as MyRule(), not {brief(rule)}.")
    return rule


def checked_rules(rules: object) -> list[Rule]:
    return [checked_rule(rule) for rule in as_list(rules)]
