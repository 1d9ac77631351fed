"""pygame_gui's widgets, each with the little that it needs here. They draw themselves, in the theme's styles."""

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

Site = dict[str, Any]  # where a widget goes: its manager, container and parent_element


class _Font(GUIFontPygame):
    """Measures and draws through `render.text`, for which any string is safe."""

    def __init__(self, size: int, bold: bool) -> None:
        super().__init__(fonts.path_of(fonts.LATIN, bold), size)
        self.bold = bold
        self._ascent, self._height = fonts.font(size, bold).get_ascent(), fonts.font(size, bold).get_height()

    def get_rect(self, words: str) -> pygame.Rect:
        width = text.width(words, self.point_size, self.bold)
        return pygame.Rect(0, self._ascent, width, self._height)

    def render_premul(self, words: str, colour: pygame.Color) -> pygame.Surface:
        picture = text.render(words, self.point_size, _rgb(colour), self.bold)
        return picture.convert_alpha().premul_alpha() if picture.width else picture

    def render_premul_to(
        self, words: str, colour: pygame.Color, surf_size: tuple[int, int], surf_position: tuple[int, int]
    ) -> pygame.Surface:
        surface, (x, baseline) = pygame.Surface(surf_size, pygame.SRCALPHA), surf_position
        surface.blit(self.render_premul(words, colour), (x, baseline - self._ascent))
        return surface


font = functools.lru_cache(maxsize=32)(_Font)  # each holds a file open


def _rgb(colour: Any) -> Colour:
    return colour.r, colour.g, colour.b


@dataclass(frozen=True)
class Look:
    """What a widget shows. Each kind reads the fields that apply to it."""

    style: str = ""  # a class in the theme, such as "@heading"
    ring: str = ""  # an id in the theme that outlines it
    words: str = ""
    font: _Font | None = None
    colour: Colour | None = None  # in place of the style's
    icon: str = ""
    enabled: bool = True
    share: float = 0.0
    span: float = 1.0  # the share that a scroll bar's handle covers
    picture: pygame.Surface | None = None

    @property
    def ids(self) -> ObjectID:
        return ObjectID(self.ring or None, self.style or None)


class Widget(UIElement):
    """What they share. One that only shows something is left out of the manager's search for what is hovered."""

    passive = False
    look: Look

    def wear(self, look: Look) -> None:
        """Show something else."""
        before, self.look = self.look, look
        if look.ids != before.ids:
            self.change_object_id(look.ids)
        elif look != before:
            self.rebuild()

    def check_hover(self, time_delta: float, hovered_higher_element: bool) -> bool:
        return not self.passive and super().check_hover(time_delta, hovered_higher_element)

    def on_fresh_drawable_shape_ready(self) -> None:
        """Leave the other states to be drawn when they are first needed, which for most is never."""
        super().on_fresh_drawable_shape_ready()
        if self.drawable_shape:
            self.drawable_shape.states_to_redraw_queue.clear()


class Label(UILabel, Widget):
    passive = True

    def __init__(self, rect: pygame.Rect, site: Site, look: Look) -> None:
        self.look = look
        super().__init__(rect, look.words, object_id=look.ids, **site)

    def rebuild(self) -> None:
        self.text, self.font = self.look.words, self.look.font
        usual = self.ui_theme.get_colour("normal_text", self.combined_element_ids)
        self.text_colour = pygame.Color(self.look.colour or usual)
        super().rebuild()


class PushButton(UIButton, Widget):
    """It shows its words, its icon, or the icon and then the words."""

    def __init__(self, rect: pygame.Rect, site: Site, look: Look) -> None:
        self.look = look
        super().__init__(rect, look.words, object_id=look.ids, **site)

    def rebuild(self) -> None:
        look = self.look
        self.text, self.font, self.is_enabled = look.words, look.font, look.enabled
        images, places = [], []
        if look.icon and look.font:
            size = round(look.font.point_size * 14 / 13)
            images = [icon(look.icon, size, _rgb(self.colours["normal_text" if look.enabled else "disabled_text"]))]
            self.text = " " * 6 + look.words if look.words else ""  # room for the icon
            left = (self.rect.width - (look.font.get_rect(self.text).width or size)) / 2
            places = [(left / max(self.rect.width - size, 1), 0.5)]
        self.normal_images = self.hovered_images = self.selected_images = self.disabled_images = images
        self.normal_image_positions = self.hovered_image_positions = places
        self.selected_image_positions = self.disabled_image_positions = places
        self.hovered = False  # so that the new shape is lit at the next update
        super().rebuild()


class Bar(UIStatusBar, Widget):
    passive = True

    def __init__(self, rect: pygame.Rect, site: Site, look: Look) -> None:
        self.look = look
        super().__init__(rect, **site)

    def rebuild(self) -> None:
        self.percent_full, self.status_changed = self.look.share, False
        usual = self.ui_theme.get_colour("filled_bar", self.combined_element_ids)
        self.bar_filled_colour = pygame.Color(self.look.colour or usual)
        super().rebuild()


class Handle(UIHorizontalSlider, Widget):
    """A slider from 0 to 1. Its track is clear, for a `Bar` to show through."""

    passive = True

    def __init__(self, rect: pygame.Rect, site: Site, look: Look) -> None:
        super().__init__(rect, look.share, (0.0, 1.0), **site)
        if self.sliding_button:
            self.sliding_button.set_hold_range((10_000, 10_000))  # or a fast drag leaves it behind

    def wear(self, look: Look) -> None:
        self.set_current_value(look.share)


class ScrollBar(UIVerticalScrollBar, Widget):
    def __init__(self, rect: pygame.Rect, site: Site, look: Look) -> None:
        super().__init__(rect, look.span, **site)
        self.wear(look)

    def wear(self, look: Look) -> None:
        self.set_scroll_from_start_percentage(look.share)


class Picture(UIImage, Widget):
    passive = True

    def __init__(self, rect: pygame.Rect, site: Site, look: Look) -> None:
        super().__init__(rect, look.picture or pygame.Surface(rect.size), **site)

    def wear(self, look: Look) -> None:
        self.set_image(look.picture)


class Plate(UIPanel):
    """A panel. One that is not `solid` lets clicks through."""

    def __init__(self, rect: pygame.Rect, site: Site, style: str, layer: int, scale: float, solid: bool) -> None:
        super().__init__(rect, layer, object_id=Look(style).ids, **site)
        self._solid = solid
        if corner := self.shape_corner_radius[0]:  # a stock rounded shape of a card's size takes a tenth of a second
            pen = Pen(pygame.Surface(rect.size, pygame.SRCALPHA), scale)
            face = self.ui_theme.get_colour("normal_bg", self.combined_element_ids)
            pen.box(pen.area, _rgb(face), corner / scale, _rgb(self.border_colour))
            self.set_background_images([pen.surface.premul_alpha()])

    def process_event(self, event: pygame.Event) -> bool:
        return self._solid and super().process_event(event)
