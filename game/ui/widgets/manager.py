"""pygame_gui's manager, with `assets/theme.json` scaled to the window."""

import functools
import json
import re
from typing import Any

import i18n  # type: ignore[import-untyped]
from pygame_gui import UIManager
from pygame_gui.core import UIAppearanceTheme

from game.storage.assets import asset

_LENGTHS = {
    "size", "shape_corner_radius", "border_width", "bottom", "padding", "text_horiz_alignment_padding",
    "sliding_button_width",
}  # fmt: skip


@functools.cache
def theme() -> dict[str, Any]:
    """The theme, with its lengths in points."""
    return dict(json.loads(asset("theme.json").read_text("utf-8")))


def font_of(style: str, otherwise: str = "label") -> tuple[float, bool]:
    """The size in points of a style's letters, and whether they are bold."""
    font = theme().get(style, {}).get("font") or theme()[otherwise]["font"]
    return float(font["size"]), font.get("bold") == "1"


def _scaled(entry: Any, scale: float, name: str = "") -> Any:
    """Convert part of the theme from points to pixels, since pygame_gui has no scale of its own."""
    if isinstance(entry, dict):
        return {key: _scaled(value, scale, key) for key, value in entry.items()}
    if name not in _LENGTHS:
        return entry
    return re.sub(r"[1-9]\d*", lambda points: str(max(round(int(points[0]) * scale), 1)), str(entry))


class _Theme(UIAppearanceTheme):
    """pygame_gui's theme, with two slow steps removed. Together they took a third of the time to change tab."""

    def __init__(self, manager: UIManager, entries: Any) -> None:
        super().__init__(manager.resource_loader, manager.get_locale())
        self.load_theme(entries)
        self._ids: dict[str, list[str]] = {}

    def build_all_combined_ids(self, *ids: Any) -> list[str]:
        """The theme entries that apply to a widget, cached here because pygame_gui's cache key is megabytes long."""
        if (key := repr(ids)) not in self._ids:
            first, *others = super().build_all_combined_ids(*ids)
            self._ids[key] = [first, *(each for each in others if each in theme())]
        return self._ids[key]

    def update_caching(self, time_delta: float) -> None:
        """Do nothing. pygame_gui would pack the cached shapes into an atlas, which gets slower with each shape."""


class Manager(UIManager):
    """A manager that is told where the pointer is, so that a drag on the world highlights no widget that it crosses."""

    def __init__(self, size: tuple[int, int], scale: float) -> None:
        super().__init__(size, _scaled(theme(), scale), enable_live_theme_updates=False)
        i18n.load_path.clear()  # otherwise the text of every label is looked up on disk, for a translation
        self.pointer = (-1, -1)

    def rescale(self, scale: float) -> None:
        """Load a theme at the new scale, for the widgets that are built from now on."""
        self.ui_theme = self.create_new_theme(_scaled(theme(), scale))

    def create_new_theme(self, theme_path: Any = None) -> UIAppearanceTheme:
        return _Theme(self, theme_path)

    def get_mouse_position(self) -> tuple[int, int]:
        return self.pointer

    def update(self, time_delta: float) -> None:
        super().update(time_delta)
        self.ui_group.lostsprites.clear()  # it gains an entry for each widget that is killed, and is never read
