"""Shows a composition: the unfinished word that an input method (as for Japanese) is building from key presses.

SDL hides the system's own window for it, and sends its text in TEXTEDITING events. The finished word comes as a
TEXTINPUT event.
"""

import pygame
from pygame_gui.elements import UIImage, UITextEntryLine

from game.render import text
from game.render.palette import ACCENT, PANEL
from game.ui.widgets.manager import Manager
from game.ui.widgets.panels import Layer


def show_composition(words: str, field: UITextEntryLine, manager: Manager) -> UIImage:
    """Make a widget that shows the words, underlined, at the place in the field where they will go."""
    size = field.ui_theme.get_font(field.combined_element_ids).get_point_size()
    letters = text.render(words, size)
    picture = pygame.Surface((max(letters.width, 1), letters.height))
    picture.fill(PANEL)
    picture.blit(letters)
    thickness = max(size // 8, 1)
    picture.fill(ACCENT, (0, picture.height - thickness, picture.width, thickness))

    place = picture.get_rect(midleft=(_insertion_x(field, size), field.rect.centery))
    place.right = min(place.right, round(field.rect.right))  # long words grow to the left, and so stay in the window
    image = UIImage(place, picture, manager)
    image.change_layer(Layer.EDITOR + 1)
    return image


def _insertion_x(field: UITextEntryLine, size: int) -> float:
    """Where typed text will start, in the window's pixels: at the cursor, or else at the selection that it replaces."""
    start, end = sorted(field.select_range)
    before = field.get_text()[: start if start < end else field.edit_position]
    layout = field.drawable_shape.text_box_layout if field.drawable_shape else None
    scrolled = layout.x_scroll_offset if layout else 0
    left = field.rect.left + field.border_width["left"] + field.padding[0]
    return float(left + max(text.width(before, size) - scrolled, 0))
