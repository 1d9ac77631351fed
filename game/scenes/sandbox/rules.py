"""Users' rules in the window: their files are reloaded when saved, and an error pauses the world until it is mended."""

import functools
import os
import traceback
from collections.abc import Sequence

from game.render.palette import TEXT, WARNING
from game.scenes.common.world import WorldScene
from game.sim.base.errors import InputError
from game.sim.boids.custom_rules import Failure
from game.sim.boids.rules import Rule
from game.storage.rule_files import RuleFile
from game.ui import Button, Control, Dialog, Heading, Row, Text

POLL = 0.25  # seconds between looks at the files


class Rules:
    """`files` are those that the user named. A rule is known by the name of its class."""

    def __init__(self, scene: WorldScene, files: Sequence[RuleFile]) -> None:
        self._scene, self.files = scene, files
        self.error: Exception | None = None  # one that has not been mended
        self._card: Dialog | None = None
        self._was_running = False
        self._waited = 0.0
        self._newest: dict[str, Rule] = {}  # by class, once its file has been reloaded
        self._reloaded: dict[RuleFile, dict[str, Rule]] = {}  # what each such file now defines, by class
        self._removed: set[str] = set()  # the classes that the player has taken away

    def update(self, seconds: float) -> None:
        self._waited += seconds
        if self._waited >= POLL:
            self._waited = 0.0
            for file in self.files:
                if file.changed():
                    self._reload(file)
        if self._newest and not self._scene.simulation.has_future:  # undo or a rewind may have brought old code back
            self._use_newest()

    def follow_files(self) -> None:
        """Bring a run from before the reloads up to date with them: a class may have been added or renamed since."""
        for rules in self._reloaded.values():
            self._take_up(rules)

    def failed(self, error: Exception, failure: Failure) -> None:
        """Pause, and say where. The traceback goes to the terminal."""
        watched = any(os.path.realpath(file.path) == os.path.realpath(failure.file) for file in self.files)
        rows = [Text(f"{os.path.basename(failure.file)}, line {failure.line}"), Text(failure.message[:600], TEXT, 14)]
        remove = Button("Remove the rule", functools.partial(self.remove, failure.rule))
        self._show(error, f"The rule {failure.rule} failed", rows, [remove], watched)

    def remove(self, name: str) -> None:
        self._removed.add(type(self._scene.simulation.rules[name]).__name__)
        self._keep_the_run_before(f"removing the rule {name}")
        self._scene.simulation.remove_rule(name)
        self._carry_on()

    def rows(self) -> list[Control]:
        """For the side panel."""
        names = list(self._scene.state.custom_weights)
        rows = [Row(Text(name, TEXT), Button("Remove", functools.partial(self.remove, name))) for name in names]
        return [Heading("Your rules"), *rows] if rows else []

    def _show(self, error: Exception, title: str, rows: list[Text], buttons: list[Button], watched: bool) -> None:
        scene = self._scene
        if self.error is None or not scene.playback.paused:
            self._was_running = not scene.playback.paused
        if repr(error) != repr(self.error) or not scene.playback.paused:
            traceback.print_exception(error.__cause__ or error)
        scene.playback.paused, self.error = True, error
        advice = [Text("Mend the file and save it, and the world goes on.")] * watched
        buttons.insert(0, Button("Close", lambda: None, key="Esc"))  # first, so that a stray Enter removes nothing
        self._card = Dialog(title, [*rows, *advice], buttons, modal=False, colour=WARNING, width=560)
        scene.ui.open(self._card)

    def _reload(self, file: RuleFile) -> None:
        try:
            rules = {type(rule).__name__: rule for rule in file.load()}
        except InputError as error:
            self._show(error, f"{file.path.name} cannot be loaded", [Text(str(error)[:600], TEXT, 14)], [], True)
            return
        if self._scene.simulation.has_future:
            self._keep_the_run_before(f"reloading {file.path.name}")
        self._reloaded[file] = rules
        self._take_up(rules)
        self._scene.ui.toast(f"Reloaded {file.path.name}")
        self._carry_on()

    def _take_up(self, rules: dict[str, Rule]) -> None:
        """Give the world the rules that one file defines, in the place of those that it used to."""
        simulation, in_use, module = self._scene.simulation, self._in_use(), type(next(iter(rules.values()))).__module__
        for name, rule in in_use.items():
            if type(rule).__module__ == module and type(rule).__name__ not in rules:
                simulation.remove_rule(name)
        known = self._removed | {type(rule).__name__ for rule in in_use.values()}
        for kind in [kind for kind in rules if kind not in known]:
            simulation.add_rule(rules[kind], [1.0] * len(simulation.state.species))
        self._newest |= rules
        self._use_newest()

    def _in_use(self) -> dict[str, Rule]:
        simulation = self._scene.simulation
        return {name: rule for name, rule in simulation.rules_now().items() if name in simulation.state.custom_weights}

    def _use_newest(self) -> None:
        for name, rule in self._in_use().items():
            if (newest := self._newest.get(type(rule).__name__, rule)) is not rule:
                self._scene.simulation.replace_rule(name, newest)

    def _keep_the_run_before(self, label: str) -> None:
        self._scene.begin(self._scene.simulation.fork(), label)

    def _carry_on(self) -> None:
        if self._card:
            self._scene.ui.close(self._card)
        if self.error and self._was_running:
            self._scene.playback.paused = False
        self.error = self._card = None
