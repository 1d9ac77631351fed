"""How layers and their paint stand in a scenario file, both read and written."""

from collections.abc import Iterator, Sequence
from typing import Any

from game.sim.base.errors import brief, unknown
from game.sim.model.layer import MAX_LAYERS, MAX_PAINT_POINTS, BrushStroke, Layer, new_layer
from game.sim.model.species import LAYER_AMOUNTS
from game.storage.toml.entities import changes
from game.storage.toml.tables import Table

USES = (*LAYER_AMOUNTS, "becomes_on")  # the keys of a species that hold a table of layers


def layers_in(listed: Table) -> tuple[Layer, ...]:
    """The layers that `[layers.NAME]` tables define."""
    if len(listed.content) > MAX_LAYERS:
        raise listed.error(f"A world holds at most {MAX_LAYERS} layers, not {len(listed.content):,}.")
    layers: list[Layer] = []
    for name in listed.content:
        table = listed.table(name)
        with table.blamed():
            layers.append(table.settings(new_layer(name, layers)))
    return tuple(layers)


def strokes_in(top: Table, layers: Sequence[Layer]) -> tuple[BrushStroke, ...]:
    """The strokes that `[[paint]]` tables give. Each has a `position` for a disc, or a `path` for a line."""
    return tuple(_stroke(table, [each.name for each in layers]) for table in top.tables("paint", MAX_PAINT_POINTS))


def _stroke(table: Table, names: list[str]) -> BrushStroke:
    table.allow(["layer", "position", "path", *BrushStroke.declared()])
    if not names:
        raise table.error("There is no [layers.NAME] table to paint.")
    given = table.get("layer", names[0] if len(names) == 1 else None)
    name = given.strip().lower() if isinstance(given, str) else given
    if name not in names:
        raise table.error(unknown("layer", given, names))
    if ("position" in table) == ("path" in table):
        raise table.error("Give either a position, for a disc, or a path, for a line.")
    path = table.numbers("path", 2).tolist() if "path" in table else [table.point("position")]
    with table.blamed():
        return table.settings(BrushStroke(name, tuple(map(tuple, path))), also=["layer", "position", "path"])


def use_of_layers(shared: Table, own: Table) -> dict[str, Any]:
    """A species' tables of layers, as fields of `Species`. `shared` is `[species.all]`, which `own` adds to."""
    fields: dict[str, Any] = {key: shared.table(key).content | own.table(key).content for key in USES}
    for layer, name in fields["becomes_on"].items():
        if not isinstance(name, str):
            raise own.table("becomes_on").error(f"{layer} must be a species in quotation marks, not {brief(name)}.")
        fields["becomes_on"][layer] = name.strip().lower()
    return {key: tuple(table.items()) for key, table in fields.items()}


def keys_of_layer(layer: Layer) -> dict[str, Any]:
    return changes(layer, Layer(layer.name)) | {"colour": layer.colour, "look": layer.look}


def keys_of_strokes(strokes: Sequence[BrushStroke]) -> Iterator[dict[str, Any]]:
    for each in strokes:
        is_disc = len(each.path) == 1 and all(0 <= x <= 1 for x in each.path[0])
        where = {"position": each.path[0]} if is_disc else {"path": each.path}
        yield {"layer": each.layer, **where, "radius": each.radius} | changes(each, BrushStroke(each.layer, each.path))
