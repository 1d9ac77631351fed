"""The editor's page for the tools: a switch for each kind of budget, and the settings of each that is on."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial

import pygame

from game.arcade.budget import BUDGETS, Budget, TuneBudget
from game.editing.tools import Workspace
from game.render.palette import WARNING
from game.scenes.level_editor import budgets
from game.scenes.level_editor.document import Document
from game.scenes.level_editor.draft import Draft
from game.scenes.level_editor.goal_page import limit_rows, species_rows
from game.sim.base.errors import InputError
from game.sim.base.settings import Value
from game.sim.editing import tuning
from game.sim.model.species import Species
from game.sim.model.world_settings import WorldSettings
from game.ui import Button, Control, Dialog, Heading, Interface, Row, Switch, Tab, Text, choices

INDENT = 18  # points


class _Indented(Row):
    """A row that belongs to the one above."""

    def parts(self, area: pygame.FRect) -> Iterator[tuple[Control, pygame.FRect]]:
        return super().parts(pygame.FRect(area.x + INDENT, area.y, area.width - INDENT, area.height))


class ToolsPage:
    def __init__(self, workspace: Workspace, document: Document, ui: Callable[[], Interface]) -> None:
        self._workspace = workspace
        self._document = document
        self._ui = ui

    @property
    def draft(self) -> Draft:
        return self._document.draft

    def tab(self) -> Tab:
        def version() -> object:
            tools = [(each.kind, getattr(each, "name", "")) for each in self.draft.tools]
            return tools, self.draft.goal.mode, list(self._workspace.state.counts()), list(self._workspace.state.cells)

        return Tab("Tools", self._rows, version)

    def _rows(self) -> list[Control]:
        rows: list[Control] = [Heading("The player may use")]
        for kind in budgets.kinds_for(self.draft.world, self.draft.goal):
            tip = BUDGETS[kind].tip
            rows.append(Switch(kind.capitalize(), partial(self._has, kind), partial(self._hand_out, kind), tip))
            if tool := self.draft.tool(kind):
                rows += map(_Indented, self._budget_rows(tool))
            if tool and kind == "fly" and any(each.kind not in ("fly", "tune") for each in self.draft.tools):
                rows.append(Text("The mouse steers a pilot, so it cannot work the other tools.", WARNING))
        return rows

    def _budget_rows(self, tool: Budget) -> list[Control]:
        def value(name: str) -> Value:
            return (self.draft.tool(tool.kind) or tool).values()[name]

        def change(name: str, value: Value) -> None:
            changed = self.draft.with_budget(tool.kind, {name: value})
            if not isinstance(slider := changed.tool("tune"), TuneBudget) or slider.low < slider.high:
                self._document.edit("changing the budget", changed)

        if isinstance(tool, TuneBudget):
            declared = tuning.declaration_of(self._workspace.state, tool.name)
            ends = [
                replace(declared, name=name, caption=caption, help=tool.declared()[name].help, advanced=False)
                for name, caption in (("low", "From"), ("high", "To"))
            ]
            return [Button(tool.label, self._pick, "Choose another setting"), *limit_rows(ends, value, change)]
        hidden = (*self.draft.goal.mode.locked_settings, *tool.hidden_settings)
        rows = limit_rows([each for each in tool.declared().values() if each.name not in hidden], value, change)
        if tool.kind == "wire":
            rows.append(Text("Under the world, the tool Player's wires chooses where they may start and end."))
        names = budgets.variants(tool, self.draft.world)
        return [*species_rows(names, partial(self._has, tool.kind), partial(self._toggle, tool.kind)), *rows]

    def _has(self, kind: str, variant: str = "") -> bool:
        return any(each.kind == kind and variant in ("", each.variant) for each in self.draft.tools)

    def _hand_out(self, kind: str, on: bool) -> None:
        if on and kind == "fly" and not self.draft.can_fly(self._workspace.state):
            raise InputError("The player flies the world's first boid, and it is not there. Release some, under Build.")
        self._document.edit("the tools", self.draft.with_tool(kind) if on else self.draft.without_tool(kind))

    def _toggle(self, kind: str, variant: str) -> None:
        """Hand out a tool for one more species, layer or kind of emitter, or for one less.

        A sensor or a one-way gate may be for no species.
        """
        tool = self.draft.tool(kind)
        assert tool is not None
        rest = (each for each in self.draft.tools if each.kind != kind or each.variant not in ("", variant))
        draft = replace(self.draft, tools=tuple(rest))
        if not self._has(kind, variant):
            draft = draft.with_tool(budgets.for_variant(tool, variant, draft.world))
        elif tool.per_species and not tool.needs_species and not draft.tool(kind):
            draft = draft.with_tool(tool.for_species(""))
        self._document.edit("the tools", draft)

    def _pick(self, owner: str | None = None) -> None:
        """Ask which setting the player's slider changes: one of this species, or with "" one of the world."""
        ui = self._ui()
        tool = self.draft.tool("tune")
        state = self._workspace.state
        assert isinstance(tool, TuneBudget)
        owner = tool.name.rpartition(".")[0] if owner is None else owner
        owners = [*state.counts(), ""]
        settings = [
            each
            for each in (Species if owner else WorldSettings).declared().values()
            if each.live and each.kind in ("whole", "number") and each.only_in in (None, len(state.size))
        ]
        names = [f"{owner}.{each.name}".lstrip(".") for each in settings]

        def turn_to(index: int) -> None:
            ui.close()
            self._pick(owners[index])

        def take(index: int) -> None:
            ui.close()
            if names[index] != tool.name:
                slider = budgets.slider_for(names[index], self.draft.world)
                self._document.edit("the slider", self.draft.without_tool("tune").with_tool(slider))

        def chosen() -> int:
            return names.index(tool.name) if tool.name in names else -1

        labels = [name.capitalize() or "World" for name in owners]
        rows = [
            *choices(labels, lambda: owners.index(owner), turn_to, per_row=5),
            Heading("Setting"),
            *choices([each.label for each in settings], chosen, take, [each.help for each in settings]),
        ]
        ui.open(Dialog("The player's slider", rows, [Button("Cancel", lambda: None, key="Esc")], width=640))
