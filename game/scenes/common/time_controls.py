"""How the player controls time: `Rewind` in free play, puzzles and replays, or `RealTime` in a test of skill."""

import math
from collections.abc import Callable

from game.editing.tools import Toolbox, Workspace
from game.render.hud import Hud
from game.scenes.common.slices import work_for
from game.sim.base.units import TICKS_PER_SECOND
from game.sim.simulation import Seek
from game.ui import Action, Button, Control, Interface, Playback, Scrub, Text, progress, transport
from game.ui.widgets.pen import Ruler

COUNT = 3  # the number that a countdown starts from
QUICK_BEAT = TICKS_PER_SECOND // 3  # ticks for each number of the countdown after a pause
SCRUB_SLICE = 0.025  # seconds that one move of the scrub bar may spend on replaying


def clock_time(tick: int, exact: bool = False) -> str:
    """Minutes and seconds, and if `exact` hundredths too."""
    seconds, ticks = divmod(tick, TICKS_PER_SECOND)
    return f"{seconds // 60}:{seconds % 60:02}" + (f".{100 * ticks // TICKS_PER_SECOND:02}" if exact else "")


class Clock(Text):
    """The world's time. While paused it is exact enough to show a single step."""

    def __init__(self, workspace: Workspace, playback: Playback) -> None:
        super().__init__(lambda: clock_time(workspace.state.tick, playback.paused))

    def width(self, ruler: Ruler, squeeze: int) -> float:
        return ruler.measure("00:00.00", self.size) + 2


class TimeControls:
    """The keys and controls for a scene's time. This base class can only pause.

    `ui` is a function, because a scene is given its interface only after it has been made.
    """

    countdown = 0  # ticks until the run may start

    def __init__(self, workspace: Workspace, playback: Playback, ui: Callable[[], Interface]) -> None:
        self._workspace = workspace
        self._playback = playback
        self._ui = ui

    def buttons(self) -> list[Control]:
        """The controls for the top bar."""
        return transport(self._playback, back=False)[:1]

    def bottom(self) -> list[Control]:
        """The controls for the bottom bar."""
        return [Clock(self._workspace, self._playback)]

    def actions(self) -> dict[str, Action]:
        return {"pause": self._playback.toggle}

    def undo_actions(self) -> dict[str, Action]:
        """Undo and redo, for a mode in which the player makes edits."""
        return {}

    def start(self) -> None:
        """A run has just begun."""

    def resume(self) -> None:
        """The player has come back from a pause, and needs a moment to find the controls."""

    def count_down(self) -> None:
        """Spend one tick of the `countdown`."""

    def draw(self, hud: Hud) -> None:
        """If the world is standing still, draw the reason over it."""


class RealTime(TimeControls):
    """Starts after a countdown, with `beat` ticks for each number, and runs at one speed."""

    def __init__(self, workspace: Workspace, playback: Playback, ui: Callable[[], Interface], beat: int) -> None:
        super().__init__(workspace, playback, ui)
        self._beat = self._first_beat = beat

    def buttons(self) -> list[Control]:
        return [*super().buttons(), Button("Retry", "reset", icon="reset")]

    def start(self) -> None:
        self._beat = self._first_beat
        self.countdown = COUNT * self._beat

    def resume(self) -> None:
        if self.countdown < COUNT * QUICK_BEAT:
            self._beat = QUICK_BEAT
            self.countdown = COUNT * QUICK_BEAT

    def count_down(self) -> None:
        if self.countdown % self._beat == 0:
            self._ui().speaker.play("count")
        self.countdown -= 1
        if not self.countdown:
            self._ui().speaker.play("go")

    def draw(self, hud: Hud) -> None:
        if self._playback.paused:
            hud.headline("Paused", "Space carries on")
        elif self.countdown:
            hud.countdown(math.ceil(self.countdown / self._beat), self.countdown / (COUNT * self._beat))


class Rewind(TimeControls):
    """Offers any speed, single steps both ways, the scrub bar and undo. A long seek does not freeze the window.

    `play_tick` plays one tick as the scene would, with the player's input and the sounds.
    """

    def __init__(
        self,
        workspace: Workspace,
        playback: Playback,
        ui: Callable[[], Interface],
        toolbox: Toolbox,
        play_tick: Callable[[], object],
    ) -> None:
        super().__init__(workspace, playback, ui)
        self._toolbox = toolbox
        self._play_tick = play_tick
        self._wanted: int | None = None  # while the scrub bar is held: the tick under its handle
        self._was_paused = False

    def buttons(self) -> list[Control]:
        return transport(self._playback)

    def bottom(self) -> list[Control]:
        workspace = self._workspace
        scrub = Scrub(
            lambda: workspace.state.tick if self._wanted is None else self._wanted,
            lambda: workspace.simulation.timeline.end,
            self._scrub_to,
            self._hold_bar,
            lambda: workspace.simulation.timeline.start,
        )
        return [*super().bottom(), scrub]

    def actions(self) -> dict[str, Action]:
        return {**self._playback.actions(), "step": self.step, "step_back": self.step_back, "end": self.go_to_end}

    def undo_actions(self) -> dict[str, Action]:
        return {"undo": self.undo, "redo": self.redo}

    def step(self) -> None:
        self._playback.paused = True
        self._play_tick()

    def step_back(self) -> None:
        self._playback.paused = True
        if self._workspace.state.tick > self._workspace.simulation.timeline.start:
            self.go_to(self._workspace.state.tick - 1)

    def go_to_end(self) -> None:
        self.go_to(self._workspace.simulation.timeline.end)

    def go_to(self, tick: int) -> None:
        self._before_seek()
        seek = self._observed(self._workspace.simulation.seeking(tick))
        progress(self._ui(), f"Going to {clock_time(tick)}", seek)

    def undo(self) -> None:
        self._undo_or_redo(self._workspace.undo, "Undid", "undo")

    def redo(self) -> None:
        self._undo_or_redo(self._workspace.redo, "Redid", "redo")

    def _undo_or_redo(self, move: Callable[[], str | None], done: str, verb: str) -> None:
        """Make the `move`, and say what changed. If that returned to another run at another time, say the time too."""
        self._before_seek()
        before = self._workspace.simulation
        label = move()
        simulation = self._workspace.simulation
        if simulation is not before:
            self._workspace.on_new_run()
        jumped = abs(simulation.tick - before.tick) > TICKS_PER_SECOND
        moved = f": back at {clock_time(simulation.tick)}" if jumped else ""
        self._ui().toast(f"{done} {label}{moved}" if label else f"There is nothing to {verb}.")

    def _hold_bar(self, held: bool) -> None:
        """Pause while the scrub bar is held. On release, finish any seek that was too slow to keep up with the drag."""
        wanted = self._wanted
        self._wanted = None
        if held:
            self._was_paused = self._playback.paused
            self._playback.paused = True
            return
        self._playback.paused = self._was_paused
        timeline = self._workspace.simulation.timeline
        if wanted is not None and wanted != self._workspace.state.tick and timeline.start <= wanted <= timeline.end:
            self.go_to(wanted)

    def _scrub_to(self, tick: int) -> None:
        """Show that tick if it is quickly reached, and otherwise the keyframe before it."""
        self._before_seek()
        self._wanted = tick
        simulation = self._workspace.simulation
        seek = self._observed(simulation.seeking(tick))
        if work_for(SCRUB_SLICE, seek):
            seek.close()
            simulation.seek(simulation.timeline.latest_before(tick, simulation.timeline.applied_by(tick)).state.tick)

    def _before_seek(self) -> None:
        self._toolbox.let_go()
        for observer in self._workspace.observers:
            observer.forget_lost_future()

    def _observed(self, seek: Seek) -> Seek:
        """The same seek, with the workspace's observers told of each step, so that the chart records it."""
        try:
            for share in seek:
                for observer in self._workspace.observers:
                    observer.note()
                yield share
        finally:
            seek.close()
