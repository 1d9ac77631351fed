"""The prompts of a first visit to the sandbox. Each names one thing to do, and goes away once the player has done it.

They only watch. A step counts whenever it is done, in any order, and one that this world does not allow waits for a
world that does.
"""

import itertools
from collections.abc import Callable, Iterator
from typing import NamedTuple

from game.scenes.common.world import WorldScene
from game.sim.editing.commands import Place, TakeControl
from game.sim.editing.layer_commands import Paint
from game.sim.entities import Emitter, Lure
from game.sim.model.state import State
from game.ui import Button
from game.ui.prompt_bar import Prompt

FINISHED = "Those are the basics. Help (F1) has more to try in each world."


class Step(NamedTuple):
    name: str  # stored in the preferences, so it must never change
    words: str  # "{tool}" stands for the label on the tool's button
    is_possible: Callable[[State], bool]
    tool: str = ""  # the name of the tool that it needs
    needs_motion: bool = False  # whether it shows nothing while the world is paused


def _has_boids(state: State) -> bool:
    return len(state.boids) > 0


def _has_things_to_lure(state: State) -> bool:
    return _has_boids(state) or bool(state.sources)


STEPS = (
    Step("lure", "Choose {tool}, then press and hold on the world", _has_things_to_lure, "Lure", needs_motion=True),
    Step("emitter", "Choose {tool}, then click to place one", lambda state: True, "Emitter"),
    Step("paint", "Choose {tool}, then drag to paint some grass", lambda state: len(state.size) == 2, "Paint"),
    Step("inspect", "Choose {tool}, then click a boid to see why it turns", _has_boids, "Select"),
    Step("fly", "Press P to fly a boid yourself, and P again to let it go", _has_boids),
    Step("rewind", "Drag the timeline below to the left, to rewind", lambda state: state.tick > 0),
)
_EVERY_STEP = frozenset(step.name for step in STEPS)


class Prompts:
    """Watches what the player does in a scene, and gives the interface the next prompt."""

    def __init__(self, scene: WorldScene) -> None:
        self._scene = scene
        self._note_present()

    def help_button(self) -> Button:
        return Button("Show me the basics", self._start_again, "A few short prompts, each completed by doing it")

    def update(self) -> None:
        """Call this once a frame."""
        scene = self._scene
        preferences = scene.preferences
        bar = scene.ui.prompt_bar
        if not bar.enabled or preferences.prompts_done >= _EVERY_STEP:
            bar.prompt = None
            return
        newly_done = set(self._steps_just_done()) - preferences.prompts_done
        self._note_present()
        preferences.prompts_done |= newly_done
        prompt = self._next_prompt()
        if newly_done and preferences.prompts_done >= _EVERY_STEP:
            scene.ui.toast(FINISHED)
        bar.prompt = None if scene.state.pilot else prompt  # in a flight, a click on Skip is meant as a boost

    def _next_prompt(self) -> Prompt | None:
        """The first step that is possible here and not yet done, if there is one."""
        toolbox = self._scene.toolbox
        labels = {tool.name: button.label for tool, button in zip(toolbox.tools, toolbox.buttons(), strict=False)}
        done = self._scene.preferences.prompts_done & _EVERY_STEP
        possible = [step for step in STEPS if step.is_possible(self._scene.state) and step.tool in ("", *labels)]
        waiting = [step for step in possible if step.name not in done]
        if not waiting:
            return None
        step = waiting[0]
        words = step.words.format(tool=labels.get(step.tool))
        if step.needs_motion and self._scene.playback.paused:
            words += ". Space plays"
        return Prompt(f"{len(done) + 1} of {len(STEPS)}", words, self._skip)

    def _note_present(self) -> None:
        """Remember how things stand, so that the next frame can tell what is new."""
        self._simulation = self._scene.simulation
        log = self._simulation.timeline.log
        self._last_entry = log[-1] if log else None
        self._tick = self._simulation.tick
        self._boid = self._scene.workspace.selection.boid

    def _steps_just_done(self) -> Iterator[str]:
        simulation = self._scene.simulation
        if simulation is not self._simulation:  # a reset or an undo has brought another run, which is no step
            return
        if simulation.tick < self._tick:
            yield "rewind"
        if self._scene.workspace.selection.boid not in (None, self._boid):
            yield "inspect"
        for entry in itertools.takewhile(lambda each: each is not self._last_entry, reversed(simulation.timeline.log)):
            match entry.command:
                case Place(entity=Lure()):
                    yield "lure"
                case Place(entity=Emitter()):
                    yield "emitter"
                case Paint():
                    yield "paint"
                case TakeControl():
                    yield "fly"

    def _skip(self) -> None:
        self._scene.preferences.prompts_done |= _EVERY_STEP

    def _start_again(self) -> None:
        self._scene.preferences.prompts_done -= _EVERY_STEP
        self._scene.ui.prompt_bar.enabled = True
        self._note_present()
