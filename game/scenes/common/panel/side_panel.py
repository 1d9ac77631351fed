"""The side panel: its tabs, and the page of whatever is selected."""

from collections.abc import Callable

from game.editing.tools import Workspace
from game.scenes.common.chart.view import Chart
from game.scenes.common.panel.selection_page import IDLE, SelectionPage
from game.scenes.common.panel.tuning_pages import TuningPages
from game.scenes.common.panel.view_page import view_tab
from game.ui import Interface, Tab


class SidePanel:
    """The tabs, in order: the tuning pages, View, the scene's own tab (`last`), and the page of the selection."""

    _ui: Interface  # known from the first frame on

    def __init__(self, workspace: Workspace, chart: Chart, restart: Callable[[int | None], object], last: Tab) -> None:
        self._workspace = workspace
        self._last = last
        self.tuning = TuningPages(workspace, chart, restart)
        self.selection = SelectionPage(workspace, lambda: self._ui)
        self._selected: tuple[int | None, frozenset[int]] = (None, frozenset())
        self._usual_tab = ""  # the tab to return to when nothing is selected any more

    def tabs(self) -> list[Tab]:
        return [*self._usual_tabs(), self.selection.tab()]

    def layout_key(self) -> object:
        return self.selection.name

    def update(self, ui: Interface) -> None:
        """Turn to the page of a new selection, and back again when there is none."""
        self._ui = ui
        if (selected := (self._workspace.selection.boid, self._workspace.selection.ids)) != self._selected:
            self._selected = selected
            name = self.selection.name
            usual = ui.frame.tab in (IDLE, *(tab.name for tab in self._usual_tabs()))
            self._usual_tab = ui.frame.tab if usual else self._usual_tab
            if name != IDLE or not usual:
                ui.frame.show_tab(self._usual_tab if name == IDLE else name)
        self.selection.update()

    def _usual_tabs(self) -> list[Tab]:
        return [*self.tuning.tabs(), view_tab(self._workspace), self._last]
