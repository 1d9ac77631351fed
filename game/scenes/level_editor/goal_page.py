"""The editor's pages for the goal and for the tools. Their rows come from the goals' and budgets' declarations."""

import inspect
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from functools import partial

import pygame

from game.arcade.budget import BUDGETS, Budget, TuneBudget
from game.arcade.goals import GOALS
from game.render.palette import TEXT, WARNING
from game.scenes.level_editor.draft import Draft, slider_for, tool_kinds
from game.scenes.level_editor.places import Places
from game.scenes.sandbox.tuning_pages import applicable
from game.sim.base.errors import InputError
from game.sim.base.settings import Setting, Value
from game.sim.editing import tuning
from game.sim.model.species import Species
from game.sim.model.world_settings import WorldSettings
from game.ui import Button, Control, Dialog, Heading, Interface, Row, Slider, Switch, Tab, Text, choices, setting_rows

LABELS = {"seconds": "Time allowed", "count": "How many", "held": "Only while held", "size": "Boids in each"}
HEIGHT = Setting("height", 0.5, "How high it hangs, from the floor of the world to its ceiling.")
TOOL_TIPS = {
    "fly": "The player steers one boid, and its flockmates follow",
    "lure": "A force that draws boids and particles in",
    "scare": "A force that drives boids and particles away",
    "vortex": "A force that whirls boids and particles round",
    "rock": "Round obstacles",
}  # any other budget's is the first line about its class
INDENT = 18  # points
WIDE_RANGE = 50  # times its low end; the slider of such a setting gives small values more room


def summary(kind: type) -> str:
    """The first line that a goal or a budget says about itself."""
    return (inspect.getdoc(kind) or "").partition("\n")[0].replace("`", "")


def _curved(settings: Iterable[Setting]) -> list[Setting]:
    return [replace(each, curved=True) if each.high >= WIDE_RANGE * each.low > 0 else each for each in settings]


class _Indented(Row):
    """A row that belongs to the one above."""

    def parts(self, area: pygame.FRect) -> Iterator[tuple[Control, pygame.FRect]]:
        return super().parts(pygame.FRect(area.x + INDENT, area.y, area.width - INDENT, area.height))


class GoalPage:
    def __init__(self, places: Places) -> None:
        self._places, self._document, self._workspace = places, places.document, places.workspace

    @property
    def draft(self) -> Draft:
        return self._document.draft

    def tab(self) -> Tab:
        return Tab("Goal", self._rows, lambda: (self.draft.kind, list(self._workspace.state.counts()), self._advice()))

    def _advice(self) -> str:
        return self.draft.advice(self._workspace.state)

    def _rows(self) -> list[Control]:
        goal, kinds, names = self.draft.goal, list(GOALS), list(self._workspace.state.counts())
        labels, tips = [kind.capitalize() for kind in kinds], [summary(kind) for kind in GOALS.values()]
        rows: list[Control] = [
            Heading("The player must"),
            *choices(labels, lambda: kinds.index(self.draft.kind), lambda k: self._choose(kinds[k]), tips, per_row=3),
            Text(summary(type(goal)), TEXT),
        ]
        if goal.has_species and len(names) > 1:
            buttons = [self._species_button(name) for name in names]
            rows += [Heading("The player's species"), *(Row(*buttons[k : k + 4]) for k in range(0, len(names), 4))]
        settings = _curved(applicable(goal.declared().values(), self._workspace))
        rows += [Heading("Limits"), *setting_rows(settings, self._value, self._change, labels=LABELS)]
        return [*rows, *self._place_rows(), *([Text(self._advice(), WARNING)] if self._advice() else [])]

    def _species_button(self, name: str) -> Button:
        def choose() -> None:
            self._document.edit("the species", replace(self.draft, goal=replace(self.draft.goal, species=name)))

        return Button(name.capitalize(), choose, selected=lambda: self.draft.goal.species == name)

    def _place_rows(self) -> list[Control]:
        places, rows = self._places, list[Control]()
        if places.points and not self._workspace.flat:
            label = f"Height of the {'chosen ' * self.draft.has_course}{places.noun}"
            rows.append(Slider(HEIGHT, self._height, self._raise, label=label))
        if self.draft.has_course:
            add = Button("Add ring", places.add, "Or click where it should be", "plus")
            rows.append(Row(add, Button("Remove ring", "delete", "Remove the ring that you touched last", "minus")))
        return rows

    def _height(self) -> float:
        return self.draft.places[self._places.chosen][2]

    def _raise(self, height: float) -> None:
        self._places.move((*self._places.points[self._places.chosen][:2], height * self._workspace.state.size[2]))

    def _choose(self, kind: str) -> None:
        self._document.edit("the new goal", self.draft.with_goal(kind, self._workspace.state))

    def _value(self, name: str) -> Value:
        return self.draft.goal.values()[name]

    def _change(self, name: str, value: Value) -> None:
        self._document.edit("changing the goal", replace(self.draft, goal=self.draft.goal.changed({name: value})))


class ToolsPage:
    """A switch for each tool, and under each that is on, its budget."""

    def __init__(self, places: Places, ui: Callable[[], Interface]) -> None:
        self._document, self._workspace, self._ui = places.document, places.workspace, ui

    @property
    def draft(self) -> Draft:
        return self._document.draft

    def tab(self) -> Tab:
        return Tab("Tools", self._rows, lambda: [(each.kind, getattr(each, "name", "")) for each in self.draft.tools])

    def _rows(self) -> list[Control]:
        rows: list[Control] = [Heading("The player may use")]
        for kind in tool_kinds(self.draft.world.dimensions):
            tip = TOOL_TIPS.get(kind) or summary(BUDGETS[kind])
            rows.append(Switch(kind.capitalize(), partial(self._has, kind), partial(self._hand_out, kind), tip))
            if tool := self.draft.tool(kind):
                rows += [_Indented(row) for row in self._budget_rows(tool)]
            if tool and kind == "fly" and len(self.draft.tools) > 1:
                rows.append(Text("The mouse steers a pilot, so it cannot work the other tools.", WARNING))
        return rows

    def _budget_rows(self, tool: Budget) -> list[Control]:
        def value(name: str) -> Value:
            return (self.draft.tool(tool.kind) or tool).values()[name]

        def change(name: str, value: Value) -> None:
            changed = (self.draft.tool(tool.kind) or tool).changed({name: value})
            if not isinstance(changed, TuneBudget) or changed.low < changed.high:
                self._document.edit("changing the budget", self.draft.with_budget(changed))

        if isinstance(tool, TuneBudget):
            declared = tuning.declaration_of(self._workspace.state, tool.name)
            ends = [
                replace(declared, name=name, caption=caption, help=tool.declared()[name].help, advanced=False)
                for name, caption in (("low", "From"), ("high", "To"))
            ]
            pick = Button(tool.name.replace(".", " ").replace("_", " ").capitalize(), self._pick, "Choose the setting")
            return [pick, *setting_rows(ends, value, change, headings=False)]
        settings = [each for each in tool.declared().values() if (tool.kind, each.name) != ("wall", "radius")]
        return setting_rows(_curved(settings), value, change, headings=False, labels=LABELS)

    def _has(self, kind: str) -> bool:
        return self.draft.tool(kind) is not None

    def _hand_out(self, kind: str, on: bool) -> None:
        if on and kind == "fly" and self._workspace.state.boids.row_of(0) is None:
            raise InputError("The player flies the world's first boid, and it is not there. Release some, under Build.")
        self._document.edit("the tools", self.draft.with_tool(kind) if on else self.draft.without_tool(kind))

    def _pick(self, owner: str | None = None) -> None:
        """Ask which setting the player's slider changes: one of this species, or with "" one of the world."""
        ui, tool = self._ui(), self.draft.tool("tune")
        assert isinstance(tool, TuneBudget)
        owner = tool.name.rpartition(".")[0] if owner is None else owner
        owners = [*self._workspace.state.counts(), ""]
        declared = applicable((Species if owner else WorldSettings).declared().values(), self._workspace)
        settings = [each for each in declared if each.live and each.kind in ("whole", "number")]
        names = [f"{owner}.{each.name}".lstrip(".") for each in settings]

        def turn_to(index: int) -> None:
            ui.close()
            self._pick(owners[index])

        def take(index: int) -> None:
            ui.close()
            self._document.edit("the slider", self.draft.with_budget(slider_for(names[index], self.draft.world)))

        def now() -> int:
            return names.index(tool.name) if tool.name in names else -1

        rows = [
            *choices(
                [name.capitalize() or "World" for name in owners], lambda: owners.index(owner), turn_to, per_row=5
            ),
            Heading("Setting"),
            *choices([each.label for each in settings], now, take, [each.help for each in settings]),
        ]
        ui.open(Dialog("The player's slider", rows, [Button("Cancel", lambda: None, key="Esc")], width=640))
