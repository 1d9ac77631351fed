"""Every scene that the menu offers, and how a name or a file becomes a scene."""

from collections.abc import Callable
from dataclasses import dataclass

from game.render.palette import Colour, rgb
from game.scenes.bugs import BugScene
from game.scenes.scene import Scene


@dataclass(frozen=True)
class MenuEntry:
    """One line of the menu. `icon` is a name in `game.ui.icons.DESIGNS`."""

    title: str
    blurb: str
    icon: str
    colour: Colour
    make: Callable[[], Scene]


ENTRIES = [
    MenuEntry("Bug problem", "Each bug walks toward the next", "spiral", rgb("#C792FF"), BugScene),
]
