"""The side panel's last page: the selected boid, the settings of the selected things, or with neither, editing."""

import collections
import dataclasses
import functools
from collections.abc import Callable, Collection
from typing import Any, TypeVar

from game.editing.arrangement import can_mirror, can_turn
from game.editing.tools import Workspace
from game.render.palette import TEXT, WARNING
from game.scenes.common.panel.inspector import Inspector, normalised
from game.scenes.common.panel.species.page import applicable
from game.scenes.common.relevance import matters_to_emitter
from game.sim.analysis.inspection import Inspection
from game.sim.base.errors import InputError
from game.sim.entities import Emitter, Entity, ForceField, Gate, PushButton, Sensor
from game.sim.entities.entity import NEEDS
from game.sim.wires.switching import is_on
from game.storage.toml.kinds import kind_name
from game.ui import (
    Button,
    Control,
    Dialog,
    Figure,
    Heading,
    Interface,
    Row,
    Switch,
    Tab,
    Text,
    TextField,
    choices,
    confirm,
    defaults_button,
    setting_rows,
)
from game.ui.widgets.pen import TYPE_SIZE

IDLE, SEVERAL = "Edit", "Things"  # names of the tab
SNAP_TIP = "Place and move things on a grid, and aim them in steps of 15°"
WIRING_HINT = "To switch something with it, choose Wire under Parts, and drag from here to there."
E = TypeVar("E", bound=Entity)


def name_of(entity: Entity) -> str:
    return "Emitter" if isinstance(entity, Emitter) else entity.kind_name.capitalize()


def _things(entities: Collection[Entity]) -> list[Entity]:
    """What a player would count: a drawn wall is one, however many pieces it has."""
    by_stroke = {each.stroke_id: each for each in entities if each.stroke_id}
    return [*by_stroke.values(), *(each for each in entities if not each.stroke_id)]


def _in_words(gate: Gate) -> str:
    names = ", ".join(name.capitalize() for name in gate.passes)
    if not (names or gate.one_way):
        return "It is shut. Choose who may pass."
    return f"{names or 'Everything'} may pass, {'the way it points' if gate.one_way else 'either way'}."


class SelectionPage:
    """The page's rows. A change to a setting goes to everything that is selected."""

    def __init__(self, workspace: Workspace, ui: Callable[[], Interface]) -> None:
        self._workspace = workspace
        self._ui = ui
        self._inspector = Inspector(workspace)

    @property
    def inspection(self) -> Inspection | None:
        return self._inspector.inspection

    def update(self) -> None:
        self._inspector.update()

    @property
    def name(self) -> str:
        """The name of its tab."""
        workspace = self._workspace
        if things := _things(workspace.selection.entities.values()):
            return name_of(things[0]) if len(things) == 1 else SEVERAL
        return IDLE if workspace.selection.row is None else "Boid" if workspace.flat else "Plane"

    def tab(self) -> Tab:
        return Tab(self.name, self._rows, self._version, as_wide_as="Emitter")

    def _version(self) -> object:
        workspace = self._workspace
        if workspace.selection.row is not None:
            return self._inspector.version()
        selected = [(id, each.kind_name, len(each.wired_from)) for id, each in workspace.selection.entities.items()]
        liquids = [id for id, each in workspace.state.family(Emitter).items() if each.liquid]
        return selected, liquids, [each.name for each in workspace.state.species], list(workspace.kept_kinds.kinds)

    def _rows(self) -> list[Control]:
        if selected := self._workspace.selection.entities:
            return self._entity_rows(selected)
        return self._idle_rows() if self._workspace.selection.row is None else self._inspector.rows()

    def _idle_rows(self) -> list[Control]:
        workspace = self._workspace
        kept = workspace.kept_kinds
        box = "drag" if workspace.flat else "Shift+drag"
        kinds = [Row(Text(name.capitalize(), TEXT), self._forget_button(name)) for name in kept.kinds]
        return [
            Text("Nothing is selected", TEXT, 16, bold=True),
            Text(f"With the Select tool, click a thing or {box} a box round several. Shift+click adds one."),
            Row(Button("Select all", "select_all"), Button("Paste", "paste", icon="paste")),
            Switch(
                "Snap to a grid",
                lambda: workspace.snapping.on,
                lambda on: self._ui().actions.run("snap"),
                SNAP_TIP,
                "snap",
            ),
            *([Heading("Your emitters"), *kinds] if kinds else []),
            *([Text(kept.problem, WARNING)] if kept.problem else []),
        ]

    def _entity_rows(self, selected: dict[int, Entity]) -> list[Control]:
        workspace = self._workspace
        id, first = next(iter(selected.items()))
        things = _things(selected.values())
        entity = self._live(id, first)
        rows: list[Control]
        if len(things) == 1:
            where = Figure(
                "Position",
                lambda: normalised(entity().position, workspace),
                tip="As shares of the world's size, from 0 to 1",
            )
            rows = [Text(first.kind_name.capitalize(), TEXT, 16, bold=True), where]
        else:
            counts = collections.Counter(each.kind_name.capitalize() for each in things)
            listed = ", ".join(f"{name} ×{count}" for name, count in counts.items())
            rows = [Text(f"{len(things)} things", TEXT, 16, bold=True), Text(listed)]
        if len({type(each) for each in things}) == 1:
            rows += [*self._wire_rows(id, first), *self._own_rows(id, first), *self._setting_rows(id, first)]
        turns = can_turn(selected)
        return [
            *rows,
            Heading("Arrange"),
            Row(*(Button(name.capitalize(), name) for name in ("copy", "cut", "paste", "duplicate"))),
            Row(
                Button("Rotate left", "rotate_left", icon="reset", enabled=turns),
                Button("Rotate right", "rotate_right", icon="rotate", enabled=turns),
                Button("Mirror", "mirror", icon="mirror", enabled=can_mirror(selected)),
                Button("Snap", "snap", SNAP_TIP, selected=lambda: workspace.snapping.on),
                Button("Remove", "delete"),
            ),
        ]

    def _live(self, id: int, first: E) -> Callable[[], E]:
        """A function that gives an entity as it is now. If it is removed while a slider is held, that is `first`."""

        def entity() -> E:
            found = self._workspace.state.entities.get(id)
            return found if isinstance(found, type(first)) else first

        return entity

    def _change(self, family: type[E], change: Callable[[E], Entity]) -> None:
        selected = self._workspace.selection.entities
        self._workspace.things.edit({id: change(each) for id, each in selected.items() if isinstance(each, family)})

    def _setting_rows(self, id: int, first: Entity) -> list[Control]:
        workspace = self._workspace
        entity = self._live(id, first)
        settings = applicable(first.declared().values(), workspace)
        usual = workspace.emitter_kinds().get(first.kind, first) if isinstance(first, Emitter) else first

        def change(name: str, value: object) -> None:
            self._change(type(first), lambda each: each.changed({name: value}))

        headings = isinstance(first, Emitter)
        shown = settings
        if emitters := [each for each in workspace.selection.entities.values() if isinstance(each, Emitter)]:
            shown = [each for each in settings if any(matters_to_emitter(emitter, each.name) for emitter in emitters)]
        return [
            *setting_rows(shown, lambda name: getattr(entity(), name), change, workspace.gesture, headings),
            defaults_button(settings, change, lambda name: usual.values()[name], workspace.gesture),
        ]

    def _own_rows(self, id: int, first: Entity) -> list[Control]:
        """The rows for what no setting declares: a count, the species that it names, and an emitter's kind."""
        workspace = self._workspace

        def counted() -> str:
            return f"{sum(workspace.state.counters.get(each, 0) for each in workspace.selection.ids):,}"

        rows: list[Control] = [Figure(first.count_label, counted, tip=first.count_help)] if first.count_label else []
        if isinstance(first, Gate):
            rows += self._gate_rows(self._live(id, first))
        if isinstance(first, ForceField):
            rows += self._force_rows(self._live(id, first))
        if hasattr(first, "species"):
            rows += self._species_rows(self._live(id, first))
        if isinstance(first, Emitter) and workspace.selection.single_id is not None:
            ask = functools.partial(self._ask_name, id, first)
            keep = Button("Keep for later", ask, "Add it to the Emitter tool, in every world")
            forget = [self._forget_button(first.kind)] if first.kind in workspace.kept_kinds.kinds else []
            rows.append(Row(keep, *forget))
        return rows

    def _wire_rows(self, id: int, first: Entity) -> list[Control]:
        """Whether it is on, how to lay a wire from it, and how its own wires combine."""
        workspace = self._workspace
        entity = self._live(id, first)

        def on_or_off() -> str:
            return "On" if id in workspace.state.entities and is_on(workspace.state, id) else "Off"

        def choose(index: int) -> None:
            self._change(Entity, lambda each: dataclasses.replace(each, needs=NEEDS[index]))

        rows: list[Control] = []
        if isinstance(first, PushButton):
            rows.append(Text("Click it while the world runs to press it."))
        if first.sends_signal:
            rows.append(Text(WIRING_HINT))
        if first.wired_from or id in workspace.state.signals:
            rows.append(Figure("Now", on_or_off))
        if len(first.wired_from) > 1:
            tips = "It works while all its wires are on", "It works while at least one of its wires is on"
            buttons = choices(["All wires", "Any wire"], lambda: NEEDS.index(entity().needs), choose, tips)
            rows += [Text("Needs", TEXT, TYPE_SIZE), *buttons]
        return rows

    def _gate_rows(self, gate: Callable[[], Gate]) -> list[Control]:
        def choose(names: tuple[str, ...]) -> None:
            self._change(Gate, lambda each: dataclasses.replace(each, passes=names))

        def flip() -> None:
            self._change(Gate, lambda each: dataclasses.replace(each, half=tuple(0 - x for x in each.half)))

        return [
            Heading("Who may pass"),
            *self._species_toggles(lambda: gate().passes, choose, "Let this species through, or stop it"),
            Text(lambda: _in_words(gate()), lines=2),
            Button("Flip", flip, "Point it the other way", enabled=lambda: gate().one_way),
        ]

    def _force_rows(self, force: Callable[[], ForceField]) -> list[Control]:
        def choose(names: tuple[str, ...]) -> None:
            self._change(ForceField, lambda each: dataclasses.replace(each, acts_on=names))

        def in_words() -> str:
            return "Only the chosen species feel it." if force().acts_on else "With none chosen, everything feels it."

        return [
            Text("Acts on", TEXT, TYPE_SIZE),
            *self._species_toggles(lambda: force().acts_on, choose, "Choose this species, or leave it out"),
            Text(in_words),
        ]

    def _species_toggles(
        self, chosen: Callable[[], tuple[str, ...]], choose: Callable[[tuple[str, ...]], None], tip: str
    ) -> list[Control]:
        """A button for each species, which adds it to the chosen ones or takes it away."""

        def toggle(name: str) -> None:
            names = chosen()
            choose(tuple(each for each in names if each != name) if name in names else (*names, name))

        def button(name: str) -> Button:
            return Button(name.capitalize(), functools.partial(toggle, name), tip, selected=lambda: name in chosen())

        buttons = [button(each.name) for each in self._workspace.state.species]
        return [Row(*buttons[start : start + 4]) for start in range(0, len(buttons), 4)]

    def _species_rows(self, entity: Callable[[], Any]) -> list[Control]:
        """Buttons that choose the species of a part that has one, such as a nest. A sensor may have none."""
        names = [each.name for each in self._workspace.state.species]
        tips = ["The species it releases"] * len(names)
        if isinstance(entity(), Sensor):
            tips = ["Count whatever is chosen under Counts", *["Count only the boids of this species"] * len(names)]
            names = ["", *names]

        def chosen() -> int:
            return names.index(entity().species) if entity().species in names else -1

        def choose(index: int) -> None:
            self._change(type(entity()), lambda each: dataclasses.replace(each, species=names[index]))

        return choices([name.capitalize() or "Any" for name in names], chosen, choose, tips)

    def _ask_name(self, id: int, first: Emitter) -> None:
        """Ask for the name of a new kind. The card stays for as long as the name is refused."""
        ui = self._ui()
        typed = [""]

        def keep() -> None:
            ui.open(card)
            name = kind_name(typed[0])
            workspace = self._workspace
            if any(each.kind == name for each in workspace.simulation.scenario.kinds):
                raise InputError(f"This world has a kind of its own named {name.capitalize()}. Choose another name.")
            ui.close(card)
            act = functools.partial(self._keep, name, id, self._live(id, first)())
            if name in workspace.kept_kinds.kinds:
                confirm(
                    ui, f"Replace {name.capitalize()}?", "You have kept a kind of this name before.", "Replace", act
                )
            else:
                act()

        entry = TextField("Name", lambda: typed[0], functools.partial(typed.__setitem__, 0), on_enter=keep)
        about = Text("The Emitter tool will offer it in every world.", size=14, centred=True)
        buttons = Button("Keep", keep, selected=True), Button("Cancel", lambda: None, key="Esc")
        card = Dialog("Keep for later", [about, entry], buttons, typing=True)
        ui.open(card)

    def _keep(self, name: str, id: int, emitter: Emitter) -> None:
        self._workspace.kept_kinds.keep(name, emitter)
        self._workspace.things.edit({id: dataclasses.replace(emitter, kind=name)})
        self._ui().toast(f"{name.capitalize()} is kept. The Emitter tool has it after the built-in kinds.")

    def _forget_button(self, name: str) -> Button:
        def ask() -> None:
            forget = functools.partial(self._workspace.kept_kinds.forget, name)
            confirm(
                self._ui(), f"Forget {name.capitalize()}?", "Emitters that are already placed stay.", "Forget", forget
            )

        return Button("Forget kind", ask, "Take it out of the Emitter tool", "trash")
