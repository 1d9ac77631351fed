"""What every control is, and the pygame_gui element that puts one on screen.

pygame_gui layers, clips and draws the elements, and edits text. Controls paint their own pictures, because its stock
widgets take milliseconds each to build (a rounded panel, hundreds), round sliders' values and parse text as HTML.
"""

import itertools
from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING, TypeAlias, TypeVar

import pygame
from pygame_gui.core import UIContainer, UIElement

from game.ui.widgets.pen import Pen, Ruler

if TYPE_CHECKING:
    from game.ui.interface import Interface

T = TypeVar("T")
Live: TypeAlias = T | Callable[[], T]  # a value, or a function that gives the present one
POLLS_PER_SECOND = 12


def now(value: Live[T]) -> T:
    return value() if callable(value) else value


class Control:
    """A piece of the interface. It reads what it shows from its owner, and is repainted when that changes.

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

    def paint(self, pen: Pen) -> None:
        """Draw it on a clear surface."""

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


class Element(UIElement):
    """One control at one place, with its picture kept until the control's state changes."""

    _serials = itertools.count()

    def __init__(self, ui: "Interface", control: Control, rect: pygame.Rect, container: UIContainer) -> None:
        super().__init__(rect, ui.manager, container, starting_height=1, layer_thickness=1)
        self.ui = ui
        self.control = control
        self.size = pygame.Vector2(rect.size) / ui.scale  # points
        self._phase = 0 if control.in_step else next(self._serials) * 0.618 % 1  # spreads repaints evenly over frames
        self._polled = -1
        self._painted: object = None

    @property
    def in_sight(self) -> bool:
        """False when scrolled out of its panel."""
        clip = self.get_image_clipping_rect()
        return clip is None or bool(clip)

    def local(self, position: tuple[int, int]) -> pygame.Vector2:
        """A window position, in the control's own points."""
        return pygame.Vector2(position[0] - self.rect.x, position[1] - self.rect.y) / self.ui.scale

    def check_hover(self, time_delta: float, hovered_higher_element: bool) -> bool:
        """Never: the router decides from events, whereas pygame_gui would test every element in every frame."""
        return False

    def update(self, time_delta: float) -> None:
        """Repaint if need be. The control is asked a dozen times a second, and at once after any input."""
        poll = int(self.ui.clock * POLLS_PER_SECOND + self._phase)
        if (poll == self._polled and not self.ui.dirty) or not self.in_sight:
            return
        self._polled = poll
        touch = self is self.ui.router.hovered, self is self.ui.focused
        state = self.control.state(), touch
        if state != self._painted:
            self._painted = state
            surface = pygame.Surface(self.rect.size, pygame.SRCALPHA)
            self.control.paint(Pen(surface, self.ui.scale, *touch))
            self._set_image(surface.premul_alpha())
            self.ui.repainted.append(self.rect)
