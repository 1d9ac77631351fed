"""Decides who gets the mouse: a control, a panel, or the world."""

import itertools
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Literal, Protocol

import pygame

from game.ui.dialog_stack import DialogStack
from game.ui.input.keys import Keyboard
from game.ui.widgets.control import Element, Host
from game.ui.widgets.panels import Panel

Kind = Literal["press", "drag", "release", "pan", "remove", "wheel", "hover"]
NOWHERE = (-1, -1)
PAN_STEP = 30  # points for each notch of the wheel
CLICK_SLACK = 4  # points that the pointer may slip in a click


@dataclass(frozen=True)
class Pointer:
    """A gesture on the world, in pixels from the view's corner.

    "press", "drag" and "release" are the left button; "remove" is a right click; "pan" is a right or middle drag,
    a drag or a scroll with Alt, or a sideways scroll.
    """

    kind: Kind
    position: tuple[int, int]
    delta: tuple[int, int] = (0, 0)
    wheel: float = 0.0  # notches, positive away from the player
    shift: bool = False
    path: tuple[tuple[int, int], ...] = ()  # every position since the last gesture, ending with `position`

    def __post_init__(self) -> None:
        object.__setattr__(self, "path", self.path or (self.position,))

    @property
    def moves_camera(self) -> bool:
        return self.kind in ("wheel", "pan")


def merge_motion(events: list[pygame.Event]) -> list[pygame.Event]:
    """Merge each run of mouse movements into its last event, because a fast mouse sends hundreds in a frame.

    The merged event gets a `path` with all the positions.
    """
    merged = []
    for moving, group in itertools.groupby(events, lambda event: event.type == pygame.MOUSEMOTION):
        run = list(group)
        if moving:
            run[-1].path = [each.pos for each in run]
        merged += run[-1:] if moving else run
    return merged


def is_wheel_button(event: pygame.Event) -> bool:
    """Whether this is the press or release of button 4 or 5 that pygame adds to each turn of the wheel.

    These must be dropped. They have no window, so `in_pixels` cannot convert their position on a Retina screen.
    """
    is_button = event.type in (pygame.MOUSEBUTTONDOWN, pygame.MOUSEBUTTONUP)
    return is_button and event.button in (pygame.BUTTON_WHEELUP, pygame.BUTTON_WHEELDOWN)


def in_pixels(event: pygame.Event) -> pygame.Event:
    """Convert an event's position to pixels. A Retina screen reports it in the system's points, which are larger."""
    window = getattr(event, "window", None)
    if not hasattr(event, "pos") or window is None or (density := window.get_surface().width / window.size[0]) == 1:
        return event
    path = [(round(x * density), round(y * density)) for x, y in getattr(event, "path", [event.pos])]
    return pygame.Event(event.type, event.dict | {"pos": path[-1], "path": path})


class RouterHost(Host, Protocol):
    """What the router needs from the interface."""

    dialogs: DialogStack
    keyboard: Keyboard

    @property
    def view(self) -> pygame.Rect: ...
    @property
    def panels(self) -> Sequence[Panel]: ...


class MouseRouter:
    """Mouse capture: whatever is under the pointer when a button goes down gets the mouse until the button comes up."""

    def __init__(self, ui: RouterHost) -> None:
        self._ui = ui
        self.position = NOWHERE  # window pixels
        self.hovered: Element | None = None
        self.over_world = False
        self.on_world: Callable[[Pointer], object] = lambda pointer: None
        self._held: Element | None = None
        self._using_tool = False
        self._camera_button = 0
        self._still_since: tuple[int, int] | None = None  # where the camera button went down, until it moves away

    @property
    def reachable(self) -> Sequence[Panel]:
        """The panels that no modal dialog covers."""
        dialog_focus = self._ui.dialogs.top_focus
        return dialog_focus.panels if dialog_focus and self._ui.blocked else self._ui.panels

    @property
    def busy(self) -> bool:
        """Whether a mouse button is being held on a control or on the world."""
        return bool(self._held or self._using_tool or self._camera_button)

    @property
    def reaches_world(self) -> bool:
        """Whether the world gets the mouse where it is now.

        A player who steers often overshoots the view, so in a flight the bars above and below it count as the world.
        """
        view = self._ui.view
        in_flight = self._ui.keyboard.steering and not self._ui.blocked
        return self.over_world or (in_flight and view.left <= self.position[0] < view.right)

    def handle(self, event: pygame.Event) -> None:
        """Route a button or the wheel."""
        if event.type == pygame.MOUSEWHEEL:
            self._turn(event.x, event.y)  # not `precise_y`: pygame drops the events in which it is below a notch
        elif event.type == pygame.MOUSEBUTTONDOWN:
            self._press(event.button)
        elif event.type == pygame.MOUSEBUTTONUP:
            self._release(event.button)

    def hit_test(self) -> Panel | None:
        """Find what is under the pointer: set `hovered` and `over_world`, and return the panel, if any."""
        found = None
        element = None
        for panel in reversed(self._ui.panels):
            if panel.rect.collidepoint(self.position):
                element = panel.element_at(self.position)
                if element or panel.solid:
                    found = panel
                    break
        self.over_world = found is None and self._ui.view.collidepoint(self.position)
        if element and self.reaches_world and not element.control.takes_focus:
            element = None  # in a flight, a counter takes no click, and its tooltip would hide the pilot
        self.hovered = self._held or (None if self.busy else element)
        self._ui.manager.pointer = self.position if self._held or not self.busy else NOWHERE
        return found

    def release_all(self) -> None:
        """End every gesture without a click, as when the window loses the focus."""
        self._camera_button = 0
        self._release_left(click=False)

    def move_to(self, position: tuple[int, int], path: Sequence[tuple[int, int]] = ()) -> None:
        """Record the pointer's new position, and drag whatever it is holding."""
        before = self.position
        self.position = position
        self.hit_test()
        if position == before and len(path) < 2:
            return
        if self._camera_button:
            start = self._still_since or before
            slack = CLICK_SLACK * self._ui.ruler.scale
            if not self._still_since or pygame.Vector2(start).distance_to(position) > slack:
                self._still_since = None
                self._send("pan", start)
        if self._held:
            self._held.control.drag(self._held, self._held.local(position))
        elif self._using_tool:
            self._send("drag", before, path=path)
        elif self.reaches_world and not self.busy:
            self._send("hover", before, path=path)

    def _press(self, button: int) -> None:
        if button == pygame.BUTTON_LEFT:
            self._release_left(click=False)  # in case the last release was never reported
            self.hit_test()
            if self.hovered:
                self._held = self.hovered
                self.hovered.held = True
                self._held.update()  # it has no widgets yet if it has only just been built or scrolled into sight
                self._tell_widgets(pygame.MOUSEBUTTONDOWN, self.position)
                self._held.control.press(self._held, self._held.local(self.position))
            elif self.over_world and self._ui.keyboard.alt:
                self._camera_button = button
                self._still_since = None
            elif self.reaches_world:
                self._using_tool = True
                self._send("press")
        elif button in (pygame.BUTTON_MIDDLE, pygame.BUTTON_RIGHT) and self.reaches_world and not self._held:
            self._camera_button = button
            self._still_since = self.position

    def _release(self, button: int) -> None:
        if button == pygame.BUTTON_LEFT:
            self._release_left(click=True)
        elif button == self._camera_button:
            self._camera_button = 0
            if button == pygame.BUTTON_RIGHT and self._still_since and self.reaches_world and not self._using_tool:
                self._send("remove")

    def _release_left(self, click: bool) -> None:
        if self._camera_button == pygame.BUTTON_LEFT:
            self._camera_button = 0
        held = self._held
        self._held = None
        using_tool = self._using_tool
        self._using_tool = False
        click = click and any(held in panel.elements for panel in self.reachable)
        self._tell_widgets(pygame.MOUSEBUTTONUP, self.position if click else NOWHERE)
        if held:
            held.held = False
            held.control.release(held, click and held.rect.collidepoint(self.position))
        elif using_tool:
            self._send("release")

    def _tell_widgets(self, kind: int, position: tuple[int, int]) -> None:
        self._ui.manager.process_events(pygame.Event(kind, pos=position, button=pygame.BUTTON_LEFT))

    def _turn(self, across: int, notches: int) -> None:
        panel = self.hit_test()
        x, y = self.position
        if self._held:
            return
        if self.over_world:
            step = self._ui.ruler.pixels(PAN_STEP)
            down = notches if self._ui.keyboard.alt else 0
            if across or down:
                self._send("pan", (x + across * step, y - down * step))
            if notches and not down:
                self._send("wheel", wheel=notches)
        elif panel and notches and not (self.hovered and self.hovered.control.scroll(notches)):
            panel.scroll(notches)

    def _send(
        self, kind: Kind, since: tuple[int, int] | None = None, wheel: float = 0.0, path: Sequence[tuple[int, int]] = ()
    ) -> None:
        x, y = self.position
        view = self._ui.view
        delta = (x - since[0], y - since[1]) if since else (0, 0)
        passed = tuple((x - view.x, y - view.y) for x, y in path)
        self.on_world(Pointer(kind, (x - view.x, y - view.y), delta, wheel, self._ui.keyboard.shift, passed))
