"""How a scene describes its interface, and the bars and panels that are built from the description."""

import functools
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

import pygame

from game.render.palette import ACCENT
from game.ui.widgets.buttons import Button, Clickable, IconButton, Row
from game.ui.widgets.control import SMALLEST_TYPE, Action, Control, Element, Host, Live, now
from game.ui.widgets.manager import font_of
from game.ui.widgets.panels import CONTROL_HEIGHT, PANEL_MARGIN, Column, Layer, Panel, stack_height
from game.ui.widgets.pen import GAP, Ruler

# Heights of the bars, and the width of the side panel, in points.
TOP_BAR = 44
BOTTOM_BAR = 36
TOOL_BAR = 40
SIDE_PANEL = 296
LEAST_SCROLLING_HEIGHT = 220  # if a tab's pinned rows would leave less than this, they scroll with the others


@dataclass(frozen=True)
class Tab:
    """A page of the side panel. Its rows are asked for again whenever `version` changes."""

    name: str
    rows: Callable[[], Sequence[Control]]
    version: Callable[[], object] = lambda: None
    as_wide_as: str = ""  # if the name can change, the tab is as wide as this text, so that other tabs do not move
    pinned: Callable[[], Sequence[Control]] = tuple  # rows above the others, which stay in sight while those scroll


@dataclass(frozen=True)
class Layout:
    """A scene's controls. Parts that are empty take no room, and without a title there are no bars."""

    title: str = ""
    status: Sequence[Control] = ()  # top bar, after the title
    controls: Sequence[Control] = ()  # top bar, at the right
    tabs: Sequence[Tab] = ()
    tools: Sequence[Control] = ()  # a bar that floats over the world
    bottom: Sequence[Control] = ()
    hint: Live[str] = ""
    help: Sequence[tuple[str, str]] = ()  # more lines for F1: (gesture, what it does)
    tool_options: Sequence[Control] = ()  # a second floating bar, above the tools
    docks_tools: bool = False  # the tools and their options share a bar below the world, so that they hide none of it
    # Controls laid straight over the view, as in a menu, given the view's area. The arrow keys move among them.
    board: Callable[[pygame.FRect], Iterable[tuple[Control, pygame.FRect]]] | None = None
    rename: Action | None = None  # what a click on the title does
    about: str = ""  # the tooltip of a title that can be clicked


class _Title(Control):
    def __init__(self, words: str) -> None:
        self._label = words

    def width(self, ruler: Ruler, squeeze: int) -> float:
        return 0 if squeeze == 3 else min(ruler.measure(self.label.upper(), *font_of("@title")), 260) + 24

    def show(self, element: Element) -> None:
        element.label(self.label.upper(), (8, element.area.centery), "@title", room=element.size.x - 12)


class _TitleToClick(Clickable):
    """A title that shows a pencil under the pointer."""

    def width(self, ruler: Ruler, squeeze: int) -> float:
        return _Title(self.label).width(ruler, squeeze)

    def show(self, element: Element) -> None:
        is_lit = element.hovered or element.focused
        right, y = element.area.midright
        element.label(self.label.upper(), (8, y), "@title", ACCENT if is_lit else None, room=right - 12)
        if is_lit:
            element.picture(lambda pen: pen.icon("pencil", (6, 6), ACCENT, 12), (right - 12, y - 6, 12, 12))


class _TabButton(Button):
    """A tab's button. It is as wide as its `words`, plus an equal share of the spare room."""

    stretches = True
    words = ""

    def width(self, ruler: Ruler, squeeze: int) -> float:
        return ruler.measure(self.words, *font_of("@selected")) + 6


class _Space(Row):
    stretches = True


@dataclass(eq=False)
class _Hint(Control):
    """The scene's line of advice. While the shell has a notice, that is shown in its place."""

    hint: Live[str]
    notice: Callable[[], str]
    stretches = True

    @property
    def label(self) -> str:
        return self.notice() or now(self.hint)

    def width(self, ruler: Ruler, squeeze: int) -> float:
        return 300 - 60 * squeeze

    def state(self) -> object:
        return self.label

    def show(self, element: Element) -> None:
        """Show one line if the text fits, else two smaller ones. The tooltip always has the whole text."""
        self.tip = self.label
        ruler = element.ui.ruler
        right, y = element.area.midright
        room = element.size.x - 12
        font = ruler.fit(self.label, room, font_of("@note"), SMALLEST_TYPE)
        first, *rest = ruler.wrap(self.label, room, *font)
        colour = ACCENT if self.notice() else None
        for line, shift in ((first, -7), (" ".join(rest), 6)) if rest else ((first, 0),):
            element.label(line, (right - 6, y + shift), "@note", colour, "midright", room, font)


class PanelFrame:
    """The bars and panels round the world. It remembers the open tab, and how far each page is scrolled."""

    def __init__(self, ui: Host) -> None:
        self._ui = ui
        self.layout = Layout()
        self.hidden = False
        self.tab = ""
        self.view = pygame.FRect()  # points
        self.board: Panel | None = None
        self._bars: list[Panel] = []
        self._pinned: Column | None = None
        self._page: Column | None = None
        self._page_shows: tuple[str, object] = ("", None)  # the tab's name and version
        self._offsets: dict[str, float] = {}

    @property
    def panels(self) -> list[Panel]:
        """The frame's panels, from the lowest to the highest."""
        return [panel for panel in (self.board, *self._bars, self._pinned, self._page) if panel]

    def docked_parts(self, rects: Sequence[pygame.Rect]) -> list[pygame.Rect]:
        """The parts of these rectangles that lie on the bars beside the view, not on those that float over it.

        The world is painted over the view only. The opaque bars beside it keep their pixels from frame to frame, so
        only the parts that have changed need to be drawn again.
        """
        docked = [bar.rect for bar in self._bars if not self.view.collidepoint(bar.area.center)]
        return [part for rect in rects for bar in docked if (part := rect.clip(bar))]

    def show_tab(self, name: str) -> None:
        self.tab = name

    def build(self) -> None:
        """Lay everything out again for the window's current size."""
        self.close()
        layout = self.layout
        window = self._ui.area
        self.view = window.copy()
        if self.hidden:
            corner = self._bar(pygame.FRect(window.right - 38, 8, 30, CONTROL_HEIGHT), "")
            corner.put(IconButton("Panels", "panels", icon="panels"), corner.area)
        else:
            if layout.tabs:
                self._build_side(window)
            if layout.title:
                self._build_bars()
            if layout.docks_tools:
                self._dock_tools()
            else:
                for level, tools in enumerate(filter(None, (layout.tools, layout.tool_options))):
                    self._float_tools(tools, self.view.bottom - 6 - (level + 1) * (TOOL_BAR + 4))
        if layout.board:
            self.board = Panel(self._ui, self.view, Layer.PANEL, solid=False)
            for control, area in layout.board(self.view):
                self.board.put(control, area)
        self.update()

    def update(self) -> None:
        """Build the side panel's page again if the tab, or what it has to show, has changed."""
        if self.hidden or not self.layout.tabs:
            return
        tab = next((each for each in self.layout.tabs if each.name == self.tab), self.layout.tabs[0])
        self.tab = tab.name
        if self._page is None or self._page_shows != (tab.name, tab.version()):
            self._close_page()
            self._page_shows = tab.name, tab.version()
            self._build_page(tab)

    def close(self) -> None:
        self._close_page()
        for panel in self.panels:
            panel.close()
        self.board = None
        self._bars = []

    def _build_page(self, tab: Tab) -> None:
        area = pygame.FRect(self.view.right, TOP_BAR + 2, SIDE_PANEL, self._ui.area.height - TOP_BAR - 6)
        pinned = tab.pinned()
        rows = tab.rows()
        height = stack_height(pinned, self._ui.ruler, area.width)
        if area.height - height < LEAST_SCROLLING_HEIGHT:
            rows = [*pinned, *rows]
        elif pinned:
            self._pinned = Column(self._ui, area.move_to(height=height), Layer.PAGE, pinned)
            area = pygame.FRect(area.x, area.y + height, area.width, area.height - height)
        self._page = Column(self._ui, area, Layer.PAGE, rows, self._offsets.get(tab.name, 0))

    def _close_page(self) -> None:
        if self._pinned:
            self._pinned.close()
            self._pinned = None
        if self._page:
            self._offsets[self._page_shows[0]] = self._page.offset
            self._page.close()
            self._page = None

    def _bar(self, area: pygame.FRect, style: str) -> Panel:
        self._bars.append(Panel(self._ui, area, Layer.PANEL, style))
        return self._bars[-1]

    def _build_side(self, window: pygame.FRect) -> None:
        def button(tab: Tab) -> Button:
            show = functools.partial(self.show_tab, tab.name)
            made = _TabButton(tab.name, show, selected=lambda: self.tab == tab.name)
            made.words = tab.as_wide_as or tab.name
            return made

        self.view.width -= SIDE_PANEL
        side = self._bar(pygame.FRect(self.view.right, 0, SIDE_PANEL, window.height), "@bar")
        area = pygame.FRect(side.area.x + PANEL_MARGIN, 8, SIDE_PANEL - 2 * PANEL_MARGIN, CONTROL_HEIGHT)
        side.line_up([button(tab) for tab in self.layout.tabs], area, gap=4)

    def _build_bars(self) -> None:
        layout = self.layout
        view = self.view
        top = self._bar(pygame.FRect(0, 0, view.width, TOP_BAR), "@bar")
        tip = f"{layout.about}\nClick to rename or describe it".strip()
        title = _TitleToClick(layout.title, layout.rename, tip) if layout.rename else _Title(layout.title)
        left = Button("Menu", "back", "Leave this screen", icon="menu"), title, *layout.status
        top.line_up([*left, _Space(), *layout.controls], top.area.inflate(-20, 0), gap=5)
        bottom = self._bar(pygame.FRect(0, view.bottom - BOTTOM_BAR, view.width, BOTTOM_BAR), "@bar")
        hint = _Hint(layout.hint, lambda: self._ui.notice)
        bottom.line_up([*layout.bottom, hint, *self._ui.shell_buttons], bottom.area.inflate(-20, 0), gap=4)
        self.view = pygame.FRect(0, TOP_BAR, view.width, view.height - TOP_BAR - BOTTOM_BAR)

    def _dock_tools(self) -> None:
        """The tools are at the left, so that they stay where they are when the options change."""
        self.view.height -= TOOL_BAR
        bar = self._bar(pygame.FRect(0, self.view.bottom, self.view.width, TOOL_BAR), "@bar")
        area = bar.area.inflate(-20, 0)
        tools_width = self._width_of(self.layout.tools)
        if options_width := self._width_of(self.layout.tool_options):
            tools_width = min(tools_width, max(area.width - options_width - 20, area.width / 2))
            options = area.move_to(left=area.left + tools_width + 20, width=area.width - tools_width - 20)
            bar.line_up(self.layout.tool_options, options, gap=4)
        bar.line_up(self.layout.tools, area.move_to(width=min(tools_width, area.width)), gap=4)

    def _width_of(self, controls: Sequence[Control]) -> float:
        return sum(each.width(self._ui.ruler, 0) + 4 for each in controls)

    def _float_tools(self, tools: Sequence[Control], top: float) -> None:
        width = min(self._width_of(tools) + 2 * GAP - 4, self.view.width - 16)
        area = pygame.FRect(self.view.centerx - width / 2, top, width, TOOL_BAR)
        self._bar(area, "@card").line_up(tools, area.inflate(-2 * GAP, 0), gap=4)
