"""What every control is, and the element that puts one on screen with pygame_gui's widgets."""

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
from game.ui.widgets.stock import Look

Action = Callable[[], object]
W = TypeVar("W", bound=stock.Widget)
T = TypeVar("T")
Live: TypeAlias = T | Callable[[], T]  # a value, or a function that gives the present one
POLLS_PER_SECOND = 12
SMALLEST_TYPE = 11  # points; words that do not fit even so are cut short


def now(value: Live[T]) -> T:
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
    """A piece of the interface. It reads what it shows from its owner, and is shown anew when that changes.

    Lengths are in points, and positions count from the control's own top left corner.
    """

    _label: Live[str] = ""
    tip = ""
    stretches = False  # in a bar, it takes the room that is left over
    in_step = False  # it is polled in the same frames as others of its kind, so that their figures add up
    takes_focus = False  # the arrow keys can reach it

    @property
    def label(self) -> str:
        return now(self._label)

    def height(self, ruler: Ruler, width: float) -> float:
        return 28

    def width(self, ruler: Ruler, squeeze: int) -> float:
        """The room it wants in a bar. A crowded bar asks again with `squeeze` 1, 2 and 3."""
        return 120

    def parts(self, area: pygame.FRect) -> Iterator[tuple["Control", pygame.FRect]]:
        """The controls that really stand in `area`: itself, unless it is a group."""
        yield self, area

    def state(self) -> object:
        """Everything that its picture depends on."""
        return None

    def show(self, element: "Element") -> None:
        """Ask the element for the widgets that make it up. Unless it says otherwise, that is one painted picture."""
        element.picture(self.paint)

    def paint(self, pen: Pen) -> None:
        """Draw on a clear surface what pygame_gui has no widget for."""

    def press(self, element: "Element", at: pygame.Vector2) -> None:
        """The left button went down on it. It now gets every `drag`, and one `release`."""

    def drag(self, element: "Element", at: pygame.Vector2) -> None:
        """The pointer moved with the button down."""

    def release(self, element: "Element", inside: bool) -> None:
        if inside:
            self.activate(element)

    def activate(self, element: "Element") -> None:
        """It was clicked, or Enter was pressed on it."""

    def nudge(self, element: "Element", across: int, down: int) -> bool:
        """An arrow key was pressed on it. Return False to let the focus move on."""
        return False

    def scroll(self, notches: float) -> bool:
        """The wheel turned over it. Return False to let its panel scroll."""
        return False


class Element:
    """One control at one place. Its widgets last from one `Control.show` to the next if they are asked for again."""

    _serials = itertools.count()

    def __init__(self, ui: Host, control: Control, home: pygame.Rect, site: stock.Site) -> None:
        self.ui = ui
        self.control = control
        self.size = pygame.Vector2(home.size) / ui.ruler.scale  # points
        self.area = pygame.FRect((0, 0), self.size)
        self.hovered = self.held = self.focused = False
        self.widgets: dict[tuple[object, ...], stock.Widget] = {}  # by kind and place
        self._spare: dict[tuple[object, ...], stock.Widget] = {}
        self._home, self._site = home, site
        self._container = site["container"].get_container()
        self._phase = 0 if control.in_step else next(self._serials) * 0.618 % 1  # spreads the work evenly over frames
        self._polled = -1
        self._shown: object = None

    @property
    def rect(self) -> pygame.Rect:
        """In the window's pixels."""
        return self._home.move(self._container.rect.topleft)

    def local(self, position: tuple[int, int]) -> pygame.Vector2:
        """A window position, in the control's own points."""
        return (pygame.Vector2(position) - self.rect.topleft) / self.ui.ruler.scale

    def is_due(self) -> bool:
        """A control is asked for its state a dozen times a second, and at once after any input."""
        before, self._polled = self._polled, int(self.ui.clock * POLLS_PER_SECOND + self._phase)
        return self.ui.dirty or before != self._polled

    def update(self, in_sight: bool = True) -> None:
        """Bring its widgets up to date. Out of sight it has none, since each costs time in every frame."""
        state = (self.control.state(), self.hovered, self.held, self.focused) if in_sight else None
        if state != self._shown:
            self._shown, self._spare, self.widgets = state, self.widgets, {}
            if in_sight:
                self.control.show(self)
            touched = [each.rect for each in (*self._spare.values(), *self.widgets.values())]
            self.ui.repainted.append(self.rect.unionall(touched))
            while self._spare:
                self._spare.popitem()[1].kill()  # type: ignore[no-untyped-call]

    def add(self, kind: Callable[[pygame.Rect, stock.Site, Look], W], area: RectLike, look: Look) -> W:
        """A widget of this kind, over an area in the control's points."""
        return self._add(kind, self.ui.ruler.rect(area), look)

    def picture(self, paint: Callable[[Pen], object], area: RectLike | None = None) -> None:
        rect = self.ui.ruler.rect(area or self.area)
        pen = Pen(pygame.Surface(rect.size, pygame.SRCALPHA), self.ui.ruler.scale, self.hovered, self.focused)
        paint(pen)
        self._add(stock.Picture, rect, Look(picture=pen.surface))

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
        """One line, cut short to fit `room` (the whole control unless given). Its width is returned."""
        ruler, (points, bold) = self.ui.ruler, font or font_of(style)
        size = ruler.pixels(points)
        words = text.shorten(text.plain(words), size, ruler.pixels(self.size.x if room is None else room) + 1, bold)
        face = stock.font(size, bold)
        place = face.get_rect(words).move_to(**{anchor: (ruler.pixels(at[0]), ruler.pixels(at[1]))})
        if place.width:  # pygame_gui keeps a background for each size of label, so the sizes are few
            wide = place.move_to(width=32 * (place.width // 32 + 1))
            self._add(stock.Label, wide, Look(style, "", words, face, colour))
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
        """A button, whose words are made smaller and then cut short to leave a `margin`."""
        ruler, room = self.ui.ruler, pygame.FRect(area).width - margin
        points, bold = ruler.fit(words, room, font_of(style, "button"), SMALLEST_TYPE)
        size = ruler.pixels(points)
        words = text.shorten(text.plain(words), size, ruler.pixels(room) + 1, bold)
        ring = ("#focused_selected" if style in ("@selected", "@on") else "#focused") * self.focused
        look = Look(style, ring, words, stock.font(size, bold), None, icon, enabled)
        self.add(stock.PushButton, area, look).bind(UI_BUTTON_PRESSED, lambda: on_press and on_press())

    def _add(self, kind: Callable[[pygame.Rect, stock.Site, Look], W], rect: pygame.Rect, look: Look) -> W:
        key = kind, *rect
        if widget := self._spare.pop(key, None) or self.widgets.get(key):
            widget.wear(look)
        self.widgets[key] = widget or kind(rect.move(self._home.topleft), self._site, look)
        return cast(W, self.widgets[key])
