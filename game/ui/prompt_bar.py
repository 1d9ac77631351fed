"""A line at the top of the view that suggests what to do next. It is no dialog, so it takes no keys."""

from collections.abc import Callable
from typing import NamedTuple

import pygame

from game.render.palette import ACCENT, TEXT
from game.ui.widgets.buttons import Button
from game.ui.widgets.control import Action, Host
from game.ui.widgets.panels import Layer, Panel
from game.ui.widgets.readouts import Text

_HEIGHT = 40  # points, like the other lengths here
_PADDING = 14
_SKIP_WIDTH = 52
_TYPE_SIZE = 14


class Prompt(NamedTuple):
    progress: str  # such as "2 of 6"
    words: str
    skip: Action


class PromptBar:
    """Shows `prompt`. The mouse is only offered the Skip button, so a click on the words goes through to the world."""

    def __init__(self, ui: Host) -> None:
        self._ui = ui
        self.prompt: Prompt | None = None  # the scene sets this
        self.enabled = False  # the app turns prompts on when a person is playing
        self.is_captured: Callable[[], bool] = lambda: False  # whether the interface is going into a picture or video
        self.shown: Prompt | None = None
        self.panels: list[Panel] = []  # those that the mouse and the focus can reach
        self._card: Panel | None = None
        self._built_for: object = None

    def sync(self, view: pygame.FRect, hidden: bool) -> None:
        """Build the bar again if the prompt or the view has changed. `view` is in points."""
        self.shown = None if hidden or not self.prompt or self.is_captured() else self.prompt
        wanted = self.shown, tuple(view), self._ui.ruler.scale
        if wanted == self._built_for:
            return
        self._built_for = wanted
        for panel in filter(None, (self._card, *self.panels)):
            panel.close()
        self._card = None
        self.panels = []
        if self.shown:
            self._build(self.shown, view)

    def _build(self, prompt: Prompt, view: pygame.FRect) -> None:
        ui = self._ui
        progress = Text(prompt.progress, ACCENT, _TYPE_SIZE, bold=True)
        words = Text(prompt.words, TEXT, _TYPE_SIZE)
        text_width = progress.width(ui.ruler, 0) + words.width(ui.ruler, 0) + 3 * _PADDING
        area = pygame.FRect(0, 0, min(text_width + _SKIP_WIDTH, view.width - 16), _HEIGHT)
        area.midtop = view.centerx, view.top + 10
        skip_area = pygame.FRect(0, 0, _SKIP_WIDTH, 28).move_to(midright=(area.right - 6, area.centery))
        text_area = area.move_to(left=area.left + _PADDING, width=area.width - _SKIP_WIDTH - 2 * _PADDING)

        self._card = Panel(ui, area, Layer.PANEL, "@card", solid=False)
        self._card.line_up([progress, words], text_area, gap=10)
        self._card.update()
        skip = Panel(ui, skip_area, Layer.PAGE)
        skip.put(Button("Skip", prompt.skip, "Put these prompts away. Help brings them back"), skip_area)
        self.panels = [skip]
