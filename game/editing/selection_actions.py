"""What the editing keys and buttons do to the selection."""

import functools
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from game.editing.arrangement import Arrangement, ShapeMemory, can_mirror, can_turn, grip_of
from game.editing.snapping import ANGLE_STEP
from game.editing.tools.toolbox import Toolbox
from game.editing.wiring import wired_by_index
from game.editing.workspace import Workspace
from game.sim.base.errors import InputError
from game.sim.base.units import Point
from game.sim.entities import Entity
from game.storage.toml import clipping
from game.storage.toml.entities import TABLES, table_of
from game.ui import Action, Interface
from game.ui.input import clipboard

STAGGER = 24  # points by which a copy is moved off whatever it would hide
STAGGERS = (0, *(way * steps for steps in range(1, 9) for way in (1, -1)))


@dataclass(frozen=True)
class _Turning:
    """A series of turns and mirrorings.

    Each is worked out from the `first` shape, so the pivot stays put and no error builds up.
    """

    first: Arrangement
    degrees: int
    mirrored: bool
    result: dict[int, Entity]


class SelectionActions:
    """`open_text` opens pasted text that is a whole world rather than some things."""

    def __init__(
        self, workspace: Workspace, toolbox: Toolbox, ui: Callable[[], Interface], open_text: Callable[[str], None]
    ) -> None:
        self.workspace = workspace
        self._toolbox = toolbox
        self._ui = ui
        self._open_text = open_text
        self._turning: _Turning | None = None
        self._shapes = ShapeMemory()

    def actions(self) -> dict[str, Action]:
        """By name. Each edit first ends any drag, because it may change the things that are being dragged."""
        edits: dict[str, Action] = {
            "select_all": lambda: self.workspace.selection.select_many(self.workspace.state.entities),
            "rotate_left": functools.partial(self._turn, -ANGLE_STEP),
            "rotate_right": functools.partial(self._turn, ANGLE_STEP),
            "mirror": self._mirror,
            "duplicate": self._duplicate,
            "delete": self._delete,
            "copy": self._copy,
            "cut": self._cut,
            "paste": self._paste,
        }
        actions: dict[str, Action] = {name: functools.partial(self._after_drag, edit) for name, edit in edits.items()}
        return actions | {"snap": self.workspace.snapping.toggle}

    def _after_drag(self, edit: Action) -> None:
        self._toolbox.let_go()
        edit()

    def _selection(self) -> Arrangement:
        if not self.workspace.selection.entities:
            raise InputError("Select some things first: click one, or drag a box round several.")
        return self._shapes.unfolded(Arrangement.of(self.workspace), self.workspace.state.space)

    def _lifted(self) -> dict[int, Entity]:
        """The entities of `_selection`, by id."""
        return dict(zip(self.workspace.selection.entities, self._selection().entities, strict=True))

    def _as_text(self) -> str:
        """Things are read back table by table, so they are put in that order before their wires are numbered."""
        in_order = sorted(self._lifted().items(), key=lambda item: TABLES.index(table_of(item[1])))
        return clipping.to_text(wired_by_index(dict(in_order)))

    def _delete(self) -> None:
        workspace = self.workspace
        workspace.things.edit(dict.fromkeys(workspace.selection.ids))
        if workspace.selection.boid is not None:
            workspace.things.remove_boid(workspace.selection.boid)

    def _turn(self, degrees: int) -> None:
        if last := self._series(can_turn):
            self._pose(last.first, last.degrees + degrees, last.mirrored)

    def _mirror(self) -> None:
        if last := self._series(can_mirror):
            self._pose(last.first, -last.degrees, not last.mirrored)  # in a mirror, a turn goes the other way

    def _series(self, can_change: Callable[[dict[int, Entity]], bool]) -> _Turning | None:
        """The series of turns that left the selection as it is now, or else a new series.

        The result is None if `can_change` says that there is nothing to do.
        """
        workspace = self.workspace
        if not can_change(workspace.selection.entities):
            return None
        self._ui().keyboard.hold_gesture(workspace.gesture)
        workspace.catch_up()  # later edits may have moved the selected things, so this comes before they are read
        if self._turning and self._turning.result == workspace.selection.entities:
            return self._turning
        first = self._selection()
        self._shapes.remember(first)
        return _Turning(first, 0, False, {})

    def _pose(self, first: Arrangement, degrees: int, mirrored: bool) -> None:
        """Replace the selection with the shape `first`, mirrored if asked, and then turned."""
        workspace = self.workspace
        space = workspace.state.space
        posed = (first.mirrored() if mirrored else first).turned(degrees).inside(space)
        if degrees % 180 and posed.overlaps_itself(space):
            raise InputError("There is no room to turn that further: it would reach all the way round the world.")
        if grid := workspace.snapping.grid:
            # After a right angle, whatever was on the grid fits it again. At other angles it is all or nothing.
            pieces = range(len(first.entities)) if degrees % 90 else first.snapped_pieces(grid)
            posed = posed.aligned(pieces, grid, space)
        workspace.things.edit(dict(zip(workspace.selection.entities, posed.put_down(space), strict=True)))
        self._shapes.remember(posed)
        self._turning = _Turning(first, degrees, mirrored, workspace.selection.entities)

    def _duplicate(self) -> None:
        if self.workspace.selection.entities:
            self.workspace.catch_up()
        things = Arrangement(tuple(wired_by_index(self._lifted())))
        self._add(things, tuple(things.centre))

    def _copy(self) -> None:
        clipboard.put(self._as_text())
        self._ui().toast("Copied. It can be pasted here or into another world.")

    def _cut(self) -> None:
        clipboard.put(self._as_text())
        self._delete()

    def _paste(self) -> None:
        """Things go under the pointer, or else in the middle of the view. Any other text is opened as a world."""
        text = clipboard.get()
        ui = self._ui()
        workspace = self.workspace
        if not text.strip():
            raise InputError("There is nothing to paste. Copy some things first, or a world as text.")
        if not clipping.is_clipping(text):
            self._open_text(text)
            return
        things = Arrangement(tuple(clipping.from_text(text)))
        space = workspace.state.space
        if things.dimensions != space.dimensions:
            raise InputError(
                f"Those things are from a {things.dimensions}D world, and this one is {space.dimensions}D."
            )
        things, notes = self._with_own_species(things)
        if (fitted := things.shrunk_to_fit(space)) is not things:
            notes.append("They were made smaller, to fit this world.")
        self._add(fitted, workspace.view.to_world(ui.cursor) if ui.cursor else workspace.locator.middle)
        if notes:
            ui.toast(" ".join(notes))

    def _with_own_species(self, things: Arrangement) -> tuple[Arrangement, list[str]]:
        """Things forget a species that this world lacks. A nest or a force that is left with none takes the first."""
        names = [each.name for each in self.workspace.state.species]
        entities = things.entities
        missing = sorted({name for each in entities for name in each.species_named} - {*names})
        for name in missing:
            renamed = (
                each.with_species_renamed(name, None) or each.with_species_renamed(name, names[0]) for each in entities
            )
            entities = tuple(filter(None, renamed))
        listed = " or ".join(name.capitalize() for name in missing)
        note = f"This world has no {listed}, so choose species for the pasted things."
        return Arrangement(entities), [note] if missing else []

    def _add(self, things: Arrangement, centre: Point) -> None:
        """Place copies round a centre, and select them. They move aside if they would hide things of their kind."""
        workspace = self.workspace
        space = workspace.state.space
        level = np.array([1, 1, 0][: space.dimensions])  # heights stay as they are
        step = workspace.snapping.grid or workspace.locator.length_of(STAGGER, centre)
        offset = np.subtract(centre, things.centre)
        grip = grip_of(things.entities[0]) + offset
        things = things.shifted((offset + workspace.snapping.snapped(tuple(grip)) - grip) * level)
        whole = things.shrunk_to_fit(space) is things  # if not, its walls may overhang the world, as the originals do
        for steps in STAGGERS:
            copies = things.shifted(steps * step * level).inside(space, ends=whole).put_down(space)
            if not self._has_twin(copies[0], step / 4):
                break
        self._shapes.remember(things)
        old = sorted({each.stroke_id for each in copies} - {0})
        new = dict(zip(old, workspace.things.unused_strokes(), strict=False))
        renumbered = [each.with_stroke_id(new.get(each.stroke_id, 0)) for each in copies]
        workspace.selection.select_many(workspace.things.place_many(renumbered))

    def _has_twin(self, entity: Entity, within: float) -> bool:
        state = self.workspace.state
        alike = (each for each in state.entities.values() if type(each) is type(entity))
        return any(np.abs(state.space.offset(each.position, entity.position)).max() < within for each in alike)
