"""The menu: the title, a live flock behind it, a way into every scene, and the Options dialog."""

import functools
import sys
from collections.abc import Callable, Iterator, Sequence

import pygame

from game.render.palette import ACCENT, FIELD, PANEL, mix
from game.scenes.catalogue import ARCADE, SCENES, WORLDS, MenuEntry
from game.scenes.common.backdrop import Backdrop
from game.scenes.common.open_dialog import pick_file_to_open
from game.scenes.sandbox.opening import open_entry
from game.scenes.scene import Exit, Scene
from game.storage.flock import shelf
from game.storage.preferences import Options, Preferences
from game.ui import (
    Action,
    Button,
    Control,
    Dialog,
    Element,
    Heading,
    Interface,
    Layout,
    Row,
    confirm,
    defaults_button,
    setting_rows,
)
from game.ui.input import clipboard
from game.ui.widgets.icons import emblem
from game.ui.widgets.pen import GAP, Pen

# Widths, in points.
_FRONT_COLUMN = 356
_SIDE_COLUMN = 296
_COLUMN_GAP = 20
# Heights, in points.
_LOGO = 96
_HEADING = 28
_TALLEST_COLUMN = 410
_SMALL_BUTTONS = 32

_OPTION_LABELS = {
    "calm": "Reduced flashing and motion",
    "colour_blind": "Colour-blind palette",
    "retina": "Retina (at the next start)",
}


class Logo(Control):
    """The emblem, the name and what the game is about."""

    def show(self, element: Element) -> None:
        element.picture(lambda pen: pen.surface.blit(emblem(pen.pixels(76))), (0, 6, 76, 76))
        width = element.label("FLOCK", (90, 32), "@logo")
        element.label("YARD", (90 + width, 32), "@logo", ACCENT)
        element.label("Things that chase, flock and fly", (93, 72), "@motto")


class Tile(Button):
    """A large button with a picture, a title and a line about where it leads."""

    def __init__(self, entry: MenuEntry, action: Action) -> None:
        super().__init__(entry.title, action)
        self._entry = entry

    def show(self, element: Element) -> None:
        y = element.area.centery
        side = min(element.size.y - 16, 58)
        inset = (element.size.y - side) / 2
        left = side + inset + 14
        element.button(
            "", element.area, "@focused_tile" if element.focused else "@tile", lambda: self.activate(element)
        )
        element.picture(self.paint, (inset, inset, side, side))
        element.label(self.label, (left, y - 9), "@tile_title")
        element.label(self._entry.blurb, (left, y + 10), "@note", room=element.size.x - left - 8)

    def paint(self, pen: Pen) -> None:
        colour = self._entry.colour
        pen.box(pen.area, colour if pen.focused else mix(PANEL, colour, 0.16))
        pen.icon(self._entry.icon, pen.area.center, FIELD if pen.focused else colour, 0.58 * pen.area.height)


def _margin(window: pygame.FRect) -> float:
    return max(window.width * 0.065, 40)


def open_options(ui: Interface, preferences: Preferences) -> None:
    """Open the Options dialog. Each change takes effect at once, and all are saved when the dialog closes."""
    declared = [each for each in Options.declared().values() if each.name != "retina" or sys.platform == "darwin"]
    rows = setting_rows(
        declared, lambda name: getattr(preferences.options, name), preferences.change, labels=_OPTION_LABELS
    )
    rows.append(defaults_button(declared, preferences.change))
    done = Button("Done", preferences.save, selected=True, key="Esc")
    ui.open(Dialog("Options", rows, [done], on_escape=preferences.save))


class MenuScene(Scene):
    """The first screen. The player chooses with the mouse, or with the arrow keys and Enter."""

    def __init__(self, previous: Scene | None = None) -> None:
        """Continue goes back to the `previous` scene. Without one, it opens the newest world on the shelf."""
        super().__init__()
        self._previous = previous

    def enter(self) -> None:
        self.backdrop = Backdrop()
        self._front_entries = list(SCENES)
        if resume := self._way_to_continue():
            self._front_entries.insert(0, MenuEntry("Continue", "The world as you left it", "play", ACCENT, resume))

    def _way_to_continue(self) -> Callable[[], Scene] | None:
        """A function that gives the scene for Continue, or None if there is no world to go back to."""
        previous = self._previous
        if previous and previous.can_continue():
            return lambda: previous
        saved = shelf.entries()
        return functools.partial(open_entry, saved[0]) if saved else None

    def actions(self) -> dict[str, Action]:
        return {
            "open": lambda: pick_file_to_open(self.ui, self.open_file),
            "paste": lambda: self.open_text(clipboard.get()),
            "back": self._ask_to_quit,
        }

    def tick(self) -> None:
        self.backdrop.tick(self.ui.cursor)

    def update(self, seconds: float) -> None:
        self.playback.speed = 0.5 if self.options.calm else 1

    def draw(self, view: pygame.Surface, blend: float) -> None:
        shaded = self.ui.ruler.pixels(_margin(self.ui.area) + _FRONT_COLUMN + _SIDE_COLUMN + 300)
        self.backdrop.draw(view, blend, self.options, shaded)

    def layout(self) -> Layout:
        return Layout(board=self._board, help=[("Arrows", "Choose"), ("Enter", "Open what is chosen")])

    def _board(self, view: pygame.FRect) -> Iterator[tuple[Control, pygame.FRect]]:
        """Under the logo, the scenes as large tiles. Beside them, a column of smaller ones."""
        height = min(view.height - 60 - _LOGO - _SMALL_BUTTONS, _TALLEST_COLUMN)
        left = _margin(view)
        top = (view.height - _LOGO - height - _SMALL_BUTTONS) / 2 + _LOGO
        yield Logo(), pygame.FRect(left, top - _LOGO, 420, _LOGO - 6)

        front = pygame.FRect(left, top, _FRONT_COLUMN, height)
        yield from self._tiles("Scenes", self._front_entries, front)
        side = pygame.FRect(front.right + _COLUMN_GAP, top, _SIDE_COLUMN, height / 2)
        yield from self._tiles("Make and explore", WORLDS, side)
        yield from self._tiles("Arcade", ARCADE, side.move(0, side.height))

        small = Row(
            Button("Options", lambda: open_options(self.ui, self.preferences), "Sound and display"),
            Button("Quit", self._quit, key="Esc"),
        )
        yield small, pygame.FRect(left, front.bottom + GAP, 180, _SMALL_BUTTONS)

    def _tiles(
        self, heading: str, entries: Sequence[MenuEntry], area: pygame.FRect
    ) -> Iterator[tuple[Control, pygame.FRect]]:
        """A heading, and below it tiles that share the rest of `area`."""
        yield Heading(heading), area.move_to(left=area.left + 2, height=_HEADING - GAP)
        step = (area.height - _HEADING) / len(entries)
        for place, entry in enumerate(entries):
            tile = Tile(entry, functools.partial(self._play, entry))
            yield tile, area.move_to(top=area.top + _HEADING + place * step, height=step - GAP)

    def _play(self, entry: MenuEntry) -> None:
        self.go(entry.make())

    def _ask_to_quit(self) -> None:
        """Esc also leaves every other scene, so one press too many must not close the game."""
        confirm(self.ui, "Leave Flockyard?", "The flock will wait for you.", "Quit", self._quit)

    def _quit(self) -> None:
        self.go(Exit.QUIT)
