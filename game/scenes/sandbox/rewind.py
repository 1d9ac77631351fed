"""Going back and forth in a run: the scrub bar, stepping back and undo."""

import time
from collections.abc import Callable

from game.sim.base.units import TICKS_PER_SECOND
from game.sim.simulation import Seek
from game.ui import Action, Control, Interface, Playback, Scrub, Text, progress
from game.ui.tools import Workspace
from game.ui.widgets.pen import Ruler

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


class Rewind:
    """Seeks without freezing the window. `before` is called ahead of each seek, `on_tick` for each tick of it."""

    def __init__(
        self, workspace: Workspace, playback: Playback, ui: Callable[[], Interface], before: Action, on_tick: Action
    ) -> None:
        self._workspace, self._playback, self._ui = workspace, playback, ui
        self._before, self._on_tick = before, on_tick
        self._wanted: int | None = None  # while the scrub bar is held: the tick under its handle
        self._was_paused = False

    def scrub_bar(self) -> Control:
        workspace = self._workspace
        return Scrub(
            lambda: workspace.state.tick if self._wanted is None else self._wanted,
            lambda: workspace.simulation.timeline.end,
            self._scrub_to,
            self._hold_bar,
            lambda: workspace.simulation.timeline.start,
        )

    def step_back(self) -> None:
        self._playback.paused = True
        if self._workspace.state.tick > self._workspace.simulation.timeline.start:
            self.go_to(self._workspace.state.tick - 1)

    def go_to_end(self) -> None:
        self.go_to(self._workspace.simulation.timeline.end)

    def go_to(self, tick: int) -> None:
        self._before()
        progress(self._ui(), f"Going to {clock_time(tick)}", self._watched(self._workspace.simulation.seeking(tick)))

    def undo(self) -> None:
        """Go back to just before the last gesture, and say so if that lies a while ago."""
        self._before()
        simulation, ui = self._workspace.simulation, self._ui()
        left = simulation.tick

        def done() -> None:
            if left - simulation.tick > TICKS_PER_SECOND:
                ui.toast(f"Undone: back to {clock_time(simulation.tick)}")

        if simulation.timeline.applied:
            progress(ui, "Undoing", simulation.undoing(), done)
        else:
            ui.toast("There is nothing to undo.")

    def _hold_bar(self, held: bool) -> None:
        """Time stands still while the bar is held. Letting go finishes a seek that was too long to follow the hand."""
        wanted, self._wanted = self._wanted, None
        if held:
            self._was_paused, self._playback.paused = self._playback.paused, True
            return
        self._playback.paused = self._was_paused
        timeline = self._workspace.simulation.timeline
        if wanted is not None and wanted != self._workspace.state.tick and timeline.start <= wanted <= timeline.end:
            self.go_to(wanted)

    def _scrub_to(self, tick: int) -> None:
        """Show that tick if it is quickly reached, and otherwise the keyframe before it."""
        self._before()
        self._wanted, simulation = tick, self._workspace.simulation
        deadline, seek = time.perf_counter() + SCRUB_SLICE, self._watched(simulation.seeking(tick))
        if any(time.perf_counter() > deadline for _ in seek):
            seek.close()
            simulation.seek(simulation.timeline.latest_before(tick, simulation.timeline.applied_by(tick)).state.tick)

    def _watched(self, seek: Seek) -> Seek:
        try:
            for share in seek:
                self._on_tick()
                yield share
        finally:
            seek.close()
