"""The side panel: its tabs, and the page of whatever is selected."""

import dataclasses
from collections.abc import Callable

from game.editing.tools import PaintTool, Toolbox, Workspace
from game.scenes.common.chart.view import Chart
from game.scenes.common.panel.layer_page import LayerPage
from game.scenes.common.panel.selection_page import IDLE, SelectionPage
from game.scenes.common.panel.tuning_pages import TuningPages
from game.scenes.common.panel.view_page import view_tab
from game.ui import Control, Interface, Tab


class SidePanel:
    """The tabs, in order: the tuning pages, View, the scene's own tab (`last`), and the page of the selection.

    While the Paint tool is in hand and nothing is selected, that last page shows the tool's layer.
    """

    _ui: Interface  # known from the first frame on

    def __init__(
        self,
        workspace: Workspace,
        toolbox: Toolbox,
        chart: Chart,
        restart: Callable[[int | None], object],
        last: Tab,
        more_world_rows: Callable[[], list[Control]] = list,
    ) -> None:
        """`more_world_rows` gives the scene's own rows for the end of the World tab."""
        self._workspace = workspace
        self._toolbox = toolbox
        self._last = last
        self.tuning = TuningPages(workspace, chart, restart, lambda: self._ui, more_world_rows)
        self.selection = SelectionPage(workspace, lambda: self._ui)
        self._layer = LayerPage(workspace, toolbox)
        self._selected: tuple[int | None, frozenset[int]] = (None, frozenset())
        self._was_painting = False
        self._usual_tab = ""  # the tab to return to when nothing is selected any more

    def tabs(self) -> list[Tab]:
        return [*self._usual_tabs(), self._last_tab()]

    def layout_key(self) -> object:
        return self._last_tab().name

    def update(self, ui: Interface) -> None:
        """Turn to the page of a new selection or of the Paint tool's layer, and back again when there is neither."""
        self._ui = ui
        if not self._usual_tab:  # the first frame
            self._usual_tab = self.tuning.first_tab
            ui.frame.show_tab(self._usual_tab)
        selection = self._workspace.selection
        painting = isinstance(self._toolbox.tool, PaintTool)
        if painting and not self._was_painting:
            selection.select()  # its page would hide the layer's
        if ((selected := (selection.boid, selection.ids)), painting) != (self._selected, self._was_painting):
            self._selected = selected
            self._was_painting = painting
            name = self._last_tab().name
            usual = ui.frame.tab in (IDLE, *(tab.name for tab in self._usual_tabs()))
            self._usual_tab = ui.frame.tab if usual else self._usual_tab
            if name != IDLE or not usual:
                ui.frame.show_tab(self._usual_tab if name == IDLE else name)
        self.selection.update()

    def _last_tab(self) -> Tab:
        tab = self.selection.tab()
        if tab.name == IDLE and isinstance(self._toolbox.tool, PaintTool):
            return dataclasses.replace(tab, name="Layer", rows=self._layer.rows, version=self._layer.version)
        return tab

    def _usual_tabs(self) -> list[Tab]:
        return [*self.tuning.tabs(), view_tab(self._workspace), self._last]
