"""Users' rules in the window. A rule file is reloaded when it is saved, and an error in it pauses the world."""

import functools
import os
import traceback
from collections.abc import Callable, Sequence

from game.editing.tools import Workspace
from game.editing.workspace import CAUGHT_UP
from game.render.palette import TEXT, WARNING
from game.sim.base.errors import InputError
from game.sim.boids.custom.mistakes import Failure, why_nothing_is_ruled
from game.sim.boids.rules import Rule
from game.sim.simulation import Simulation
from game.storage.rule_files import RuleFile
from game.ui import Button, Control, Dialog, Heading, Interface, Playback, Row, Text

POLL_INTERVAL = 0.25  # seconds between checks for changed files


class UserRules:
    """Watches the rule `files` that the user named, and shows their errors. A rule is known by its class's name.

    `begin_run(run, label)` puts another run in the workspace, as an edit that can be undone.
    """

    def __init__(
        self,
        workspace: Workspace,
        playback: Playback,
        ui: Callable[[], Interface],
        begin_run: Callable[[Simulation, str], object],
        files: Sequence[RuleFile],
    ) -> None:
        self._workspace = workspace
        self._playback = playback
        self._ui = ui
        self._begin_run = begin_run
        self.files = files
        self.error: Exception | None = None  # the latest error, until it is fixed
        self._dialog: Dialog | None = None
        self._was_running = False
        self._since_poll = 0.0
        self._has_advised = False
        self._newest: dict[str, Rule] = {}  # the latest version of each reloaded rule, by class name
        self._reloaded: dict[RuleFile, dict[str, Rule]] = {}  # the rules of each reloaded file, by class name
        self._removed: set[str] = set()  # the class names of the rules that the player has removed

    def update(self, seconds: float) -> None:
        self._since_poll += seconds
        if self._since_poll >= POLL_INTERVAL:
            self._since_poll = 0.0
            for file in self.files:
                if file.changed():
                    self._reload(file)
        state = self._workspace.state
        if state.custom_weights and not self._has_advised and (reason := why_nothing_is_ruled(state)):
            self._has_advised = True
            self._ui().toast(reason)
        # Undo or a rewind may have brought old code back.
        if self._newest and not self._workspace.simulation.has_future:
            self._use_newest()

    def apply_reloads(self) -> None:
        """Apply every reload to a run that was made before them. A class may have been added or renamed since."""
        for rules in self._reloaded.values():
            self._workspace.simulation.catch_up()
            self._install(rules)

    def failed(self, error: Exception, failure: Failure) -> None:
        """Pause, and show the file and line of the error. The traceback goes to the terminal."""
        watched = any(os.path.realpath(file.path) == os.path.realpath(failure.file) for file in self.files)
        rows = [Text(f"{os.path.basename(failure.file)}, line {failure.line}"), Text(failure.message[:600], TEXT, 14)]
        remove = Button("Remove the rule", functools.partial(self.remove, failure.rule))
        self._show_error(error, f"The rule {failure.rule} failed", rows, [remove], watched)

    def remove(self, name: str) -> None:
        self._removed.add(type(self._workspace.simulation.rules[name]).__name__)
        self._make_undo_point(f"removing the rule {name}")
        if name in self._workspace.state.custom_weights:  # it may have been removed later in a rewound run
            self._workspace.simulation.remove_rule(name)
        self._resume()

    def rows(self) -> list[Control]:
        """A row for each rule, with a button to remove it."""
        names = list(self._workspace.state.custom_weights)
        rows = [Row(Text(name, TEXT), Button("Remove", functools.partial(self.remove, name))) for name in names]
        return [Heading("Your rules"), *rows] if rows else []

    def _show_error(self, error: Exception, title: str, rows: list[Text], buttons: list[Button], watched: bool) -> None:
        """Pause, and open a dialog about the error. `watched` says that saving the file will reload it."""
        if self.error is None or not self._playback.paused:
            self._was_running = not self._playback.paused
        if repr(error) != repr(self.error) or not self._playback.paused:
            traceback.print_exception(error.__cause__ or error)
        self._playback.paused = True
        self.error = error
        advice = [Text("Mend the file and save it, and the world goes on.")] if watched else []
        buttons.insert(0, Button("Close", lambda: None, key="Esc"))  # first, so that a stray Enter removes nothing
        self._dialog = Dialog(title, [*rows, *advice], buttons, modal=False, colour=WARNING, width=560)
        self._ui().open(self._dialog)

    def _reload(self, file: RuleFile) -> None:
        try:
            rules = {type(rule).__name__: rule for rule in file.load()}
        except InputError as error:
            rows = [Text(str(error)[:600], TEXT, 14)]
            self._show_error(error, f"{file.path.name} cannot be loaded", rows, [], watched=True)
            return
        if self._workspace.simulation.has_future:
            self._make_undo_point(f"reloading {file.path.name}")
        self._reloaded[file] = rules
        self._install(rules)
        self._ui().toast(f"Reloaded {file.path.name}")
        self._resume()

    def _install(self, rules: dict[str, Rule]) -> None:
        """Give the world the rules that one file now defines, and remove those that the file no longer defines."""
        simulation = self._workspace.simulation
        in_use = self._in_use()
        module = type(next(iter(rules.values()))).__module__
        for name, rule in in_use.items():
            if type(rule).__module__ == module and type(rule).__name__ not in rules:
                simulation.remove_rule(name)
        known = self._removed | {type(rule).__name__ for rule in in_use.values()}
        for kind in [kind for kind in rules if kind not in known]:
            simulation.add_rule(rules[kind], [1.0] * len(simulation.state.species))
        self._newest |= rules
        self._use_newest()

    def _in_use(self) -> dict[str, Rule]:
        simulation = self._workspace.simulation
        return {name: rule for name, rule in simulation.rules_now().items() if name in simulation.state.custom_weights}

    def _use_newest(self) -> None:
        for name, rule in self._in_use().items():
            if (newest := self._newest.get(type(rule).__name__, rule)) is not rule:
                self._workspace.simulation.replace_rule(name, newest)

    def _make_undo_point(self, label: str) -> None:
        """Go on in a copy of the run, so that undo can bring back the run as it is now."""
        self._begin_run(self._workspace.simulation.fork(), label)
        if self._workspace.simulation.catch_up():
            self._workspace.notify(CAUGHT_UP)

    def _resume(self) -> None:
        if self._dialog:
            self._ui().close(self._dialog)
        if self.error and self._was_running:
            self._playback.paused = False
        self.error = self._dialog = None
