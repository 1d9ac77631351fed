"""The base class of the controls, and the element that puts a control on the screen.

Three words are kept apart here. A *control* is what a scene declares, such as a slider. An *element* is one control at
one place in a panel. A *widget* is one of the pygame_gui objects, such as a label, that an element is drawn with.
"""

import itertools
from collections.abc import Callable, Iterator, Sequence
from typing import Protocol, TypeAlias, TypeVar, cast

import pygame
from pygame.typing import Point, RectLike
from pygame_gui import UI_BUTTON_PRESSED

from game.render import text
from game.render.palette import Colour
from game.ui.widgets import stock
from game.ui.widgets.manager import Manager, font_of
from game.ui.widgets.pen import Pen, Ruler
from game.ui.widgets.stock import Appearance

Action = Callable[[], object]
W = TypeVar("W", bound=stock.Widget)
T = TypeVar("T")
Live: TypeAlias = T | Callable[[], T]  # a value, or a function that returns the current value
POLLS_PER_SECOND = 12
SMALLEST_TYPE = 11  # points; text that does not fit at this size is cut short


def now(value: Live[T]) -> T:
    """The current value of something that is either a value or a function that returns one."""
    return value() if callable(value) else value


class Host(Protocol):
    """What controls and panels need from the interface."""

    manager: Manager
    ruler: Ruler
    clock: float
    dirty: bool
    repainted: list[pygame.Rect]
    notice: str
    open_folds: set[str]
    shell_buttons: Sequence["Control"]

    @property
    def area(self) -> pygame.FRect: ...
    @property
    def blocked(self) -> bool: ...
    def click(self, control: "Control", action: str | Action) -> None: ...
    def edit(
        self, owner: "Element", area: RectLike, words: str, accept: Callable[[str], object], on_enter: Action | None
    ) -> None: ...


class Control:
    """A piece of the interface. It is polled for its `state`, and is shown again whenever that changes.

    Lengths are in points, and positions count from the control's own top left corner.
    """

    _label: Live[str] = ""
    tip = ""
    stretches = False  # in a bar, it takes the room that is left over
    polled_together = False  # such controls are all polled in the same frames, so that their numbers agree
    takes_focus = False  # the arrow keys can reach it

    @property
    def label(self) -> str:
        return now(self._label)

    def height(self, ruler: Ruler, width: float) -> float:
        return 28

    def width(self, ruler: Ruler, squeeze: int) -> float:
        """The width that the control wants in a bar. A crowded bar asks again with `squeeze` 1, 2 and 3."""
        return 120

    def parts(self, area: pygame.FRect) -> Iterator[tuple["Control", pygame.FRect]]:
        """The controls to place in `area`, each with its own area. Only a group, such as a row, has more than one."""
        yield self, area

    def state(self) -> object:
        """Everything that the control's picture depends on."""
        return None

    def show(self, element: "Element") -> None:
        """Add the control's widgets to the element. By default there is one: a picture drawn by `paint`."""
        element.picture(self.paint)

    def paint(self, pen: Pen) -> None:
        """Draw the control on a transparent surface. This is for things that pygame_gui has no widget for."""

    def press(self, element: "Element", at: pygame.Vector2) -> None:
        """The left button went down on the control, which now gets every `drag`, and one `release`."""

    def drag(self, element: "Element", at: pygame.Vector2) -> None:
        """The pointer moved with the button down."""

    def release(self, element: "Element", inside: bool) -> None:
        if inside:
            self.activate(element)

    def activate(self, element: "Element") -> None:
        """The control was clicked, or Enter was pressed on it."""

    def nudge(self, element: "Element", across: int, down: int) -> bool:
        """An arrow key was pressed on the control. Return False to let the focus move on."""
        return False

    def scroll(self, notches: float) -> bool:
        """The wheel turned over the control. Return False to let its panel scroll."""
        return False


class Element:
    """One control at one place. A widget is reused if the next `Control.show` asks for the same kind and place."""

    _serials = itertools.count()

    def __init__(self, ui: Host, control: Control, home: pygame.Rect, placement: stock.Placement) -> None:
        self.ui = ui
        self.control = control
        self.size = pygame.Vector2(home.size) / ui.ruler.scale  # points
        self.area = pygame.FRect((0, 0), self.size)
        self.hovered = self.held = self.focused = False
        self.widgets: dict[tuple[object, ...], stock.Widget] = {}  # by kind and place
        self._spare: dict[tuple[object, ...], stock.Widget] = {}
        self._home = home
        self._placement = placement
        self._container = placement["container"].get_container()
        # Multiples of the golden ratio are evenly spread from 0 to 1, so each frame polls about as many controls.
        self._poll_offset = 0 if control.polled_together else next(self._serials) * 0.618 % 1
        self._polled = -1
        self._shown: object = None

    @property
    def rect(self) -> pygame.Rect:
        """Where the element is, in the window's pixels."""
        return self._home.move(self._container.rect.topleft)

    def local(self, position: tuple[int, int]) -> pygame.Vector2:
        """A window position, in the control's own points."""
        return (pygame.Vector2(position) - self.rect.topleft) / self.ui.ruler.scale

    def is_due(self) -> bool:
        """Whether to poll the control now. It is polled `POLLS_PER_SECOND` times a second, and after any input."""
        before = self._polled
        self._polled = int(self.ui.clock * POLLS_PER_SECOND + self._poll_offset)
        return self.ui.dirty or before != self._polled

    def update(self, in_sight: bool = True) -> None:
        """Bring the widgets up to date. An element out of sight has none, since each costs time in every frame."""
        state = (self.control.state(), self.hovered, self.held, self.focused) if in_sight else None
        if state != self._shown:
            self._shown = state
            self._spare = self.widgets
            self.widgets = {}
            if in_sight:
                self.control.show(self)
            touched = [each.rect for each in (*self._spare.values(), *self.widgets.values())]
            self.ui.repainted.append(self.rect.unionall(touched))
            while self._spare:
                self._spare.popitem()[1].kill()  # type: ignore[no-untyped-call]

    def add(
        self, kind: Callable[[pygame.Rect, stock.Placement, Appearance], W], area: RectLike, appearance: Appearance
    ) -> W:
        """Add a widget of this kind, over an area in the control's points."""
        return self._add(kind, self.ui.ruler.rect(area), appearance)

    def picture(self, paint: Callable[[Pen], object], area: RectLike | None = None) -> None:
        rect = self.ui.ruler.rect(area or self.area)
        pen = Pen(pygame.Surface(rect.size, pygame.SRCALPHA), self.ui.ruler.scale, self.hovered, self.focused)
        paint(pen)
        self._add(stock.ImageWidget, rect, Appearance(picture=pen.surface))

    def label(
        self,
        words: str,
        at: Point,
        style: str = "",
        colour: Colour | None = None,
        anchor: str = "midleft",
        room: float | None = None,
        font: tuple[float, bool] | None = None,
    ) -> float:
        """Add one line of text, cut short to fit `room` (by default the whole control), and return its width."""
        ruler = self.ui.ruler
        points, bold = font or font_of(style)
        size = ruler.pixels(points)
        words = text.shorten(text.plain(words), size, ruler.pixels(self.size.x if room is None else room) + 1, bold)
        face = stock.font(size, bold)
        place = face.get_rect(words).move_to(**{anchor: (ruler.pixels(at[0]), ruler.pixels(at[1]))})
        if place.width:  # pygame_gui caches a background for each size of label, so round the width up
            wide = place.move_to(width=32 * (place.width // 32 + 1))
            self._add(stock.Label, wide, Appearance(style, "", words, face, colour))
        return place.width / ruler.scale

    def button(
        self,
        words: str,
        area: RectLike,
        style: str = "",
        on_press: Action | None = None,
        icon: str = "",
        enabled: bool = True,
        margin: float = 6,
    ) -> None:
        """Add a button. If its text would not leave the `margin` free, the text is made smaller, and then cut short."""
        ruler = self.ui.ruler
        room = pygame.FRect(area).width - margin
        points, bold = ruler.fit(words, room, font_of(style, "button"), SMALLEST_TYPE)
        size = ruler.pixels(points)
        words = text.shorten(text.plain(words), size, ruler.pixels(room) + 1, bold)
        ring = ""
        if self.focused:
            ring = "#focused_selected" if style in ("@selected", "@on") else "#focused"
        appearance = Appearance(style, ring, words, stock.font(size, bold), None, icon, enabled)
        self.add(stock.PushButton, area, appearance).bind(UI_BUTTON_PRESSED, lambda: on_press and on_press())

    def _add(
        self, kind: Callable[[pygame.Rect, stock.Placement, Appearance], W], rect: pygame.Rect, appearance: Appearance
    ) -> W:
        key = kind, *rect
        if widget := self._spare.pop(key, None) or self.widgets.get(key):
            widget.set_appearance(appearance)
        self.widgets[key] = widget or kind(rect.move(self._home.topleft), self._placement, appearance)
        return cast(W, self.widgets[key])
