"""The editor's page for the goal. Its rows come from the table of goals, and from the settings that each declares."""

import inspect
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import partial

from game.arcade.goal import GOALS, MODE_SETTING
from game.arcade.goals import LONGEST_LABEL, TurnOn
from game.render.palette import TEXT, WARNING
from game.scenes.level_editor.draft import Draft
from game.scenes.level_editor.places import Places
from game.sim.base.errors import InputError
from game.sim.base.settings import Setting, Value
from game.ui import Button, Control, Heading, Row, Slider, Tab, Text, TextField, choices, setting_rows

LABELS = {
    "seconds": "Time allowed",
    MODE_SETTING: "Building puzzle",
    "count": "How many",
    "held": "Only while held",
    "hold": "Must stay on for",
    "size": "Boids in each",
}
HEIGHT = Setting("height", 0.5, "How high it hangs, from the floor of the world to its ceiling.")
WIDE_RANGE = 50  # if high / low is at least this, the setting's slider is curved to give small values more room
IN_A_ROW = 4  # species buttons


def summary(kind: type) -> str:
    """The first line of a goal's docstring, which the editor shows as its description."""
    return (inspect.getdoc(kind) or "").partition("\n")[0].replace("`", "")


def limit_rows(
    settings: Iterable[Setting], get: Callable[[str], Value], set: Callable[[str, Value], object]
) -> list[Control]:
    """The sliders of a goal or a budget, and then its switches."""
    curved = [replace(each, curved=True) if each.high >= WIDE_RANGE * each.low > 0 else each for each in settings]
    ordered = sorted(curved, key=lambda each: each.kind == "switch")
    return setting_rows(ordered, get, set, headings=False, labels=LABELS)


def species_rows(names: Sequence[str], is_lit: Callable[[str], bool], choose: Callable[[str], object]) -> list[Control]:
    buttons = [Button(name.capitalize(), partial(choose, name), selected=partial(is_lit, name)) for name in names]
    return [Row(*buttons[start : start + IN_A_ROW]) for start in range(0, len(names), IN_A_ROW)]


class GoalPage:
    def __init__(self, places: Places) -> None:
        self._places = places
        self._document = places.document
        self._workspace = places.workspace

    @property
    def draft(self) -> Draft:
        return self._document.draft

    def tab(self) -> Tab:
        def version() -> object:
            return self.draft.kind, list(self._workspace.state.counts()), self._document.committed.advice

        return Tab("Goal", self._rows, version)

    def _rows(self) -> list[Control]:
        goal = self.draft.goal
        kinds = [name for name, kind in GOALS.items() if self._workspace.flat or kind is not TurnOn]
        names = list(self._workspace.state.counts())
        labels = [kind.capitalize() for kind in kinds]
        tips = [summary(GOALS[kind]) for kind in kinds]
        rows: list[Control] = [
            Heading("The player must"),
            *choices(labels, lambda: kinds.index(self.draft.kind), lambda k: self._choose(kinds[k]), tips),
            Text(summary(type(goal)), TEXT),
        ]
        if goal.has_species and len(names) > 1:
            rows.append(Heading("The player's species"))
            rows += species_rows(names, lambda name: self.draft.goal.species == name, self._choose_species)
        if isinstance(goal, TurnOn):
            rows.append(TextField("Label", lambda: self.draft.goal.counter_label, self._label, "Shown in the top bar"))
        settings = [each for each in goal.declared().values() if each.name != MODE_SETTING or goal.can_be_puzzle]
        rows += [Heading("Limits"), *limit_rows(settings, lambda name: self.draft.goal.values()[name], self._change)]
        advice = self._document.committed.advice
        rows += self._place_rows()
        if advice:
            rows.append(Text(advice, WARNING))
        return rows

    def _place_rows(self) -> list[Control]:
        places = self._places
        rows = list[Control]()
        if places.points and not self._workspace.flat:
            which = f"chosen {places.noun}" if self.draft.most_places > 1 else places.noun
            label = f"Height of the {which}"
            rows.append(Slider(HEIGHT, lambda: self.draft.places[places.chosen][2], self._raise, label=label))
        if self.draft.most_places > self.draft.goal.least_places:
            add = Button(f"Add {places.noun}", places.add, "Or click where it should be", "plus")
            rows.append(Row(add, Button(f"Remove {places.noun}", "delete", "The one that you touched last", "minus")))
        return rows

    def _raise(self, height: float) -> None:
        self._places.move((*self._places.points[self._places.chosen][:2], height * self._workspace.state.size[2]))

    def _choose(self, kind: str) -> None:
        self._document.edit("the new goal", self.draft.with_goal(kind, self._workspace.state))

    def _label(self, words: str) -> None:
        label = " ".join(words.split())
        if len(label) > LONGEST_LABEL:
            raise InputError(f"A label has at most {LONGEST_LABEL} characters, so that it fits in the top bar.")
        self._document.edit("the label", replace(self.draft, goal=self.draft.goal_with(label=label)))

    def _choose_species(self, name: str) -> None:
        self._document.edit("the species", replace(self.draft, goal=replace(self.draft.goal, species=name)))

    def _change(self, name: str, value: Value) -> None:
        """Change one setting of the goal. A new mode scores in another unit, so it resets the star thresholds."""
        own_marks = None if name == MODE_SETTING else self.draft.own_marks
        changed = replace(self.draft, goal=self.draft.goal.changed({name: value}), own_marks=own_marks)
        self._document.edit("changing the goal", changed)
