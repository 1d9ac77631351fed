"""The Species tab: the chart, and the settings that apply to one species or to all."""

import functools
import statistics
from collections.abc import Callable, Iterable, Mapping

from game.editing.tools import Workspace
from game.scenes.common.chart.measures import relevant_measures
from game.scenes.common.chart.view import Chart
from game.scenes.common.panel.species.editor import SpeciesEditor, surprise_button
from game.scenes.common.panel.species.roster import FIRST_RATE_OF_CHANGE, Roster
from game.scenes.common.relevance import matters_to
from game.sim.base.settings import Setting, Value
from game.sim.editing import tuning
from game.sim.editing.commands import Set
from game.sim.model.species import Species
from game.ui import Button, Control, Interface, Row, Slider, Tab, Text, choices, setting_rows
from game.ui.widgets.sliders import NO_LIMIT, Gesture, one_gesture, plain_decimal

GROUPS = ("Your rules", "Flock", "Hunt", "Life", "Body", "Senses", "Surroundings", "Identity")
# These settings appear and disappear as others change. They come last in their group, so that they never push a
# slider away from under the pointer.
DEPENDENT = ("meal", "offspring", "capacity", "mutation", "speed_mutation")


def applicable(settings: Iterable[Setting], workspace: Workspace) -> list[Setting]:
    """The settings that mean something in this world's number of dimensions."""
    return [each for each in settings if each.only_in in (None, len(workspace.state.size))]


def tune(workspace: Workspace, name: str, value: Value) -> None:
    """Change a setting by a logged command, if that makes any difference."""
    if any(each != value for each in tuning.values_of(workspace.state, name)):
        workspace.do(Set(name, value))


def restore_button(workspace: Workspace, defaults: Callable[[], Mapping[str, Value]]) -> Button:
    def restore() -> None:
        with one_gesture(workspace.gesture):
            for name, value in defaults().items():
                tune(workspace, name, value)

    return Button("Defaults", restore, "Put these settings back as this world first had them", "undo")


class _SpanSlider(Slider):
    """A slider for several species at once. If their values differ, it stands between them, and shows the range."""

    def __init__(
        self, setting: Setting, values: Callable[[], list[Value]], set: Callable[[Value], object], gesture: Gesture
    ) -> None:
        self._read = values
        super().__init__(setting, lambda: statistics.mean(self._each()), set, gesture)

    def _each(self) -> list[float]:
        return [float(each) for each in self._read()]

    def share(self) -> float:
        return statistics.mean(map(self._share_of, self._each()))

    def shown(self) -> str:
        values = set(self._each())
        if len(values) == 1:
            return super().shown()
        limited = [each for each in values if each != self.setting.no_limit]
        high = plain_decimal(max(limited)) if len(limited) == len(values) else NO_LIMIT
        return f"{plain_decimal(min(limited))}–{high}"

    def state(self) -> object:
        return self._each()


class SpeciesPage:
    """The Species tab. Its rows are made from the declarations of the settings, and each change is a command."""

    def __init__(self, roster: Roster, chart: Chart, ui: Callable[[], Interface]) -> None:
        self._roster = roster
        self._workspace = roster.workspace
        self._chart = chart
        self._ui = ui
        self._editor: SpeciesEditor | None = None
        self._first_weights: dict[tuple[str, str], float] = {}  # users' rules' weights, by rule and species
        self._shown: tuple[object, list[Setting]] = (None, [])  # see `_settings`

    def tab(self) -> Tab:
        return Tab("Species", self._rows, self._version, pinned=self._pinned_rows)

    def _version(self) -> object:
        """The rows are built again when this value changes.

        It is read in every frame, so it also records the first weight of a newly added rule, for Defaults.
        """
        roster = self._roster
        state = self._workspace.state
        for rule, weights in state.custom_weights.items():
            for name, weight in zip(roster.names, weights, strict=True):
                self._first_weights.setdefault((rule, name), weight)
        if self._editor:
            return self._editor.version()
        return (
            roster.names,
            roster.index,
            self._settings(),
            relevant_measures(state),
            self._chart.shows_phase_plot,
            self._relations(),
        )

    @property
    def _tuned_species(self) -> list[Species]:
        """The chosen species, or all of them."""
        roster = self._roster
        return list(roster.species) if roster.index is None else [roster.species[roster.index]]

    def _declared(self) -> list[Setting]:
        """Every setting that the tab can show, with those of users' rules first.

        A user's rule hides a setting of the same name. The colour, the shape and the size are in the species editor.
        """
        state = self._workspace.state
        rules = [
            setting
            for rule in state.custom_weights
            for setting in (
                tuning.rule_weight(rule),
                *(each.declaration(name) for name, each in state.rule_settings.items() if name.startswith(f"{rule}.")),
            )
        ]
        hidden = {*state.custom_weights, "colour", "shape", "size"}
        own = applicable((each for each in Species.declared().values() if each.name not in hidden), self._workspace)
        return [*rules, *sorted(own, key=_sort_key)]

    def _settings(self) -> list[Setting]:
        """The settings that have any effect. This is asked in every frame, so the answer is kept while it holds."""
        tuned = self._tuned_species
        state = self._workspace.state
        emitters = [source.emitter for source in state.sources]
        rules = [*state.custom_weights, *state.rule_settings.items()]
        causes = tuned, state.species, state.settings, state.flocks, emitters, rules
        if causes != self._shown[0]:
            shown = [
                each
                for each in self._declared()
                if each.group == GROUPS[0] or any(matters_to(species, each.name, state) for species in tuned)
            ]
            self._shown = causes, shown
        return self._shown[1]

    def _pinned_rows(self) -> list[Control]:
        if self._editor:
            return self._editor.pinned_rows()
        return [*self._chart.rows(relevant_measures(self._workspace.state), self._ui), *self._chooser()]

    def _rows(self) -> list[Control]:
        if self._editor:
            return self._editor.rows()
        roster = self._roster
        workspace = self._workspace
        settings = self._settings()
        names = roster.names
        chosen = roster.index
        fallback = {each.name: each.default for each in settings}

        def address(key: str) -> str:
            return key if chosen is None or "." in key else f"{names[chosen]}.{key}"

        def values(key: str) -> list[Value]:
            """The setting's value in each tuned species that it affects.

            A slider that is being dragged may still ask after its species or its rule has been removed.
            """
            state = workspace.state
            if key in state.rule_settings:
                return tuning.values_of(state, key)
            if key not in state.custom_weights and key not in Species.declared():
                return [fallback[key]]
            affected = [each for each in self._tuned_species if matters_to(each, key, state)] or self._tuned_species
            if key in state.custom_weights:
                return [tuning.values_of(state, f"{each.name}.{key}")[0] for each in affected]
            return [getattr(each, key) for each in affected]

        def shared(key: str) -> Value | None:
            first, *rest = values(key)
            return first if all(each == first for each in rest) else None

        def change(key: str, value: Value) -> None:
            tune(workspace, address(key), value)

        def spanning(row: Slider) -> Slider:
            key = row.setting.name
            get, set = functools.partial(values, key), functools.partial(change, key)
            return _SpanSlider(row.setting, get, set, workspace.gesture)

        rows = setting_rows(settings, shared, change, workspace.gesture, fold="species")
        edit_tip = "Add species, such as a grazer or a hunter, and choose who hunts whom and who eats what"
        return [
            Row(Button("Edit species", self._open_editor, edit_tip, "pencil"), surprise_button(roster)),
            *([Text(line)] if (line := self._relations()) else []),
            *(spanning(row) if isinstance(row, Slider) else row for row in rows),
            restore_button(workspace, self._defaults),
        ]

    def _chooser(self) -> list[Control]:
        roster = self._roster
        options = [None, *roster.names]
        labels = [(name or "All").capitalize() for name in options]
        buttons = choices(
            labels,
            lambda: 0 if roster.index is None else roster.index + 1,
            lambda index: setattr(roster, "chosen", options[index]),
            per_row=5,
        )
        return buttons if len(roster.names) > 1 else []

    def _open_editor(self) -> None:
        self._editor = SpeciesEditor(self._roster, functools.partial(setattr, self, "_editor", None))

    def _relations(self) -> str:
        """Whom the chosen species hunts and flees, in words."""
        if self._roster.index is None:
            return ""
        [own] = self._tuned_species
        hunters = [each.name for each in self._roster.species if own.name in each.hunts]
        parts = (("Hunts", own.hunts), ("Flees", hunters))
        return " ".join(f"{verb} {', '.join(map(str.capitalize, names))}." for verb, names in parts if names)

    def _defaults(self) -> dict[str, Value]:
        state = self._workspace.state
        defaults = {}
        for setting in self._declared():
            if (key := setting.name) in state.rule_settings:
                defaults[key] = setting.default
                continue
            for name in (each.name for each in self._tuned_species):
                first = self._first_weights if key in state.custom_weights else None
                defaults[f"{name}.{key}"] = first[key, name] if first else getattr(self._roster.first_of(name), key)
        for each in self._tuned_species:  # a rate of 0 would switch off a change that was made in the editor
            if each.becomes and not self._roster.first_of(each.name).becomes:
                defaults[f"{each.name}.becomes_rate"] = FIRST_RATE_OF_CHANGE
        return defaults


def _sort_key(setting: Setting) -> tuple[int, int]:
    return GROUPS.index(setting.group), DEPENDENT.index(setting.name) if setting.name in DEPENDENT else -1
