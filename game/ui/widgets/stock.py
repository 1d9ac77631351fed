"""Thin subclasses of pygame_gui's stock widgets. The widgets draw themselves, in the styles of the theme."""

# mypy: allow-untyped-calls

import functools
from dataclasses import dataclass
from typing import Any

import pygame
from pygame_gui.core import ObjectID, UIElement
from pygame_gui.core.gui_font_pygame import GUIFontPygame
from pygame_gui.elements import (
    UIButton,
    UIHorizontalSlider,
    UIImage,
    UILabel,
    UIPanel,
    UIStatusBar,
    UIVerticalScrollBar,
)

from game.render import fonts, text
from game.render.palette import Colour
from game.ui.widgets.icons import icon
from game.ui.widgets.pen import Pen

Placement = dict[str, Any]  # where a widget goes: its manager, container and parent_element


class _Font(GUIFontPygame):
    """A font that measures and draws with `render.text`, which can handle any string without an error."""

    def __init__(self, size: int, bold: bool) -> None:
        super().__init__(fonts.path_of(fonts.LATIN, bold), size)
        self.bold = bold
        self._ascent = fonts.font(size, bold).get_ascent()
        self._height = fonts.font(size, bold).get_height()

    def get_rect(self, words: str) -> pygame.Rect:
        width = text.width(words, self.point_size, self.bold)
        return pygame.Rect(0, self._ascent, width, self._height)

    def render_premul(self, words: str, colour: pygame.Color) -> pygame.Surface:
        picture = text.render(words, self.point_size, _rgb(colour), self.bold)
        return picture.convert_alpha().premul_alpha() if picture.width else picture

    def render_premul_to(
        self, words: str, colour: pygame.Color, surf_size: tuple[int, int], surf_position: tuple[int, int]
    ) -> pygame.Surface:
        surface = pygame.Surface(surf_size, pygame.SRCALPHA)
        x, baseline = surf_position
        surface.blit(self.render_premul(words, colour), (x, baseline - self._ascent))
        return surface


font = functools.lru_cache(maxsize=32)(_Font)  # the cache is limited because each font holds a file open


def _rgb(colour: Any) -> Colour:
    return colour.r, colour.g, colour.b


@dataclass(frozen=True)
class Appearance:
    """What a widget shows. Each kind of widget reads only the fields that apply to it."""

    style: str = ""  # a class in the theme, such as "@heading"
    ring: str = ""  # an id in the theme that outlines it
    words: str = ""
    font: _Font | None = None
    colour: Colour | None = None  # overrides the style's colour
    icon: str = ""
    enabled: bool = True
    share: float = 0.0  # how full a bar is, or how far along a handle is, from 0 to 1
    span: float = 1.0  # the fraction of a scroll bar that its handle covers
    picture: pygame.Surface | None = None

    @property
    def ids(self) -> ObjectID:
        return ObjectID(self.ring or None, self.style or None)


class Widget(UIElement):
    """The base of these widgets. A `passive` one only shows something, so the manager's hover test skips it."""

    passive = False
    appearance: Appearance

    def set_appearance(self, appearance: Appearance) -> None:
        """Change what the widget shows. It is rebuilt only if something is different."""
        before = self.appearance
        self.appearance = appearance
        if appearance.ids != before.ids:
            self.change_object_id(appearance.ids)
        elif appearance != before:
            self.rebuild()

    def check_hover(self, time_delta: float, hovered_higher_element: bool) -> bool:
        return not self.passive and super().check_hover(time_delta, hovered_higher_element)

    def on_fresh_drawable_shape_ready(self) -> None:
        """Do not draw the other states (hovered, pressed, disabled) in advance. Most widgets never need them."""
        super().on_fresh_drawable_shape_ready()
        if self.drawable_shape:
            self.drawable_shape.states_to_redraw_queue.clear()


class Label(UILabel, Widget):
    passive = True

    def __init__(self, rect: pygame.Rect, placement: Placement, appearance: Appearance) -> None:
        self.appearance = appearance
        super().__init__(rect, appearance.words, object_id=appearance.ids, **placement)

    def rebuild(self) -> None:
        self.text = self.appearance.words
        self.font = self.appearance.font
        usual = self.ui_theme.get_colour("normal_text", self.combined_element_ids)
        self.text_colour = pygame.Color(self.appearance.colour or usual)
        super().rebuild()


class PushButton(UIButton, Widget):
    """A button that shows text, an icon, or an icon followed by text."""

    def __init__(self, rect: pygame.Rect, placement: Placement, appearance: Appearance) -> None:
        self.appearance = appearance
        super().__init__(rect, appearance.words, object_id=appearance.ids, **placement)

    def rebuild(self) -> None:
        appearance = self.appearance
        self.text = appearance.words
        self.font = appearance.font
        self.is_enabled = appearance.enabled
        images = []
        places = []
        if appearance.icon and appearance.font:
            size = round(appearance.font.point_size * 14 / 13)
            images = [
                icon(
                    appearance.icon, size, _rgb(self.colours["normal_text" if appearance.enabled else "disabled_text"])
                )
            ]
            self.text = " " * 6 + appearance.words if appearance.words else ""  # room for the icon
            left = (self.rect.width - (appearance.font.get_rect(self.text).width or size)) / 2
            places = [(left / max(self.rect.width - size, 1), 0.5)]
        self.normal_images = self.hovered_images = self.selected_images = self.disabled_images = images
        self.normal_image_positions = self.hovered_image_positions = places
        self.selected_image_positions = self.disabled_image_positions = places
        self.hovered = False  # so that the next update highlights the new shape, if the pointer is on it
        super().rebuild()


class Bar(UIStatusBar, Widget):
    passive = True

    def __init__(self, rect: pygame.Rect, placement: Placement, appearance: Appearance) -> None:
        self.appearance = appearance
        super().__init__(rect, **placement)

    def rebuild(self) -> None:
        self.percent_full = self.appearance.share
        self.status_changed = False
        usual = self.ui_theme.get_colour("filled_bar", self.combined_element_ids)
        self.bar_filled_colour = pygame.Color(self.appearance.colour or usual)
        super().rebuild()


class Handle(UIHorizontalSlider, Widget):
    """A slider from 0 to 1. Its track is transparent, so that a `Bar` can show through."""

    passive = True

    def __init__(self, rect: pygame.Rect, placement: Placement, appearance: Appearance) -> None:
        super().__init__(rect, appearance.share, (0.0, 1.0), **placement)
        if self.sliding_button:
            self.sliding_button.set_hold_range((10_000, 10_000))  # otherwise a fast drag loses the handle

    def set_appearance(self, appearance: Appearance) -> None:
        self.set_current_value(appearance.share)


class ScrollBar(UIVerticalScrollBar, Widget):
    def __init__(self, rect: pygame.Rect, placement: Placement, appearance: Appearance) -> None:
        super().__init__(rect, appearance.span, **placement)
        self.set_appearance(appearance)

    def set_appearance(self, appearance: Appearance) -> None:
        self.set_scroll_from_start_percentage(appearance.share)


class ImageWidget(UIImage, Widget):
    passive = True

    def __init__(self, rect: pygame.Rect, placement: Placement, appearance: Appearance) -> None:
        super().__init__(rect, appearance.picture or pygame.Surface(rect.size), **placement)

    def set_appearance(self, appearance: Appearance) -> None:
        self.set_image(appearance.picture)


class Background(UIPanel):
    """A panel's background. One that is not `solid` lets clicks through."""

    def __init__(
        self, rect: pygame.Rect, placement: Placement, style: str, layer: int, scale: float, solid: bool
    ) -> None:
        super().__init__(rect, layer, object_id=Appearance(style).ids, **placement)
        self._solid = solid
        if corner := self.shape_corner_radius[0]:  # pygame_gui takes 0.1 s to round a shape as large as a card
            pen = Pen(pygame.Surface(rect.size, pygame.SRCALPHA), scale)
            face = self.ui_theme.get_colour("normal_bg", self.combined_element_ids)
            pen.box(pen.area, _rgb(face), corner / scale, _rgb(self.border_colour))
            self.set_background_images([pen.surface.premul_alpha()])

    def process_event(self, event: pygame.Event) -> bool:
        return self._solid and super().process_event(event)
