"""Copied things as text: the tables of a scenario file, under one that says how large they are."""

import math
import re
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from game.sim.entities import Emitter, Entity
from game.sim.entities.entity import FARTHEST
from game.storage.toml import entities, messages
from game.storage.toml.kinds import kind_block
from game.storage.toml.scenario_export import block
from game.storage.toml.tables import Table

VERSION = 1
PASTED = Path("Pasted things")  # stands for the file in messages
_HEADING = re.compile(r"^[ \t]*\[copied\]", re.MULTILINE)


def is_clipping(text: str) -> bool:
    return bool(_HEADING.search(messages.toml_in(text)))


def to_text(things: Sequence[Entity]) -> str:
    """The text for the clipboard. Places run from 0 to 1 across a square of side `span` that holds all the things.

    In 3D the third coordinate counts from the ground, not from the lowest thing.
    """
    places = np.array([place for each in things for place in each.places()])
    corner = places.min(axis=0)
    dimensions = places.shape[1]
    corner[2:] = np.minimum(corner[2:], 0)
    longest = max((abs(x) for each in things for name in each.vector_fields for x in getattr(each, name)), default=0)
    span = 2 ** math.ceil(math.log2(max(1.01 * (places - corner).max(), longest, 1)))  # dividing by it is exact
    built_in = entities.emitter_kinds()
    emitters = [each for each in things if isinstance(each, Emitter)]
    own = {each.kind: each for each in emitters if each.kind not in (*built_in, Emitter.kind)}
    species = sorted({name for each in things for name in each.species_named})
    blocks = [
        block("# Things from Flockyard. Paste them into a world.", {"version": VERSION}),
        block("[copied]", {"dimensions": dimensions, "span": span, "species": species}),
        *map(kind_block, own.values()),
    ]
    for each in things:
        placed = each.moved_to(tuple(each.position - corner)).stretched((1 / span,) * dimensions)
        placed = placed.with_places(lambda place: tuple(max(x, 0.0) for x in place))  # rounding may leave one below 0
        keys = entities.keys_of(placed, built_in | own)
        blocks.append(block(f"[[{entities.table_of(each)}]]", keys))
    return messages.marked("\n".join(blocks))


def from_text(text: str) -> list[Entity]:
    """The things, in world units. Their wires name their sources by index in this list."""
    top = Table.parse(text, PASTED, VERSION)
    top.allow(["copied", "kinds", *entities.TABLES])
    about = top.table("copied")
    about.allow(["dimensions", "span", "species"])
    dimensions = about.whole("dimensions", 3)
    span = about.whole("span", int(FARTHEST))
    if dimensions < 2 or not span:
        raise about.error("dimensions must be 2 or 3, and span at least 1.")
    with top.blamed():
        ids, things = entities.entities_in(
            top, dimensions, entities.kinds_in(top.table("kinds")), about.names("species")
        )
        if not things:
            raise top.error("It lists no things.")
        if any(len(each.position) != dimensions for each in things):
            raise top.error(f"Every place must have {dimensions} coordinates.")
        indices = {id: index for index, id in enumerate(ids or range(len(things)))}
        return [each.stretched((span,) * dimensions).rewired(indices) for each in things]
