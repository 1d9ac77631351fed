"""What every tool is, and what it starts when the button goes down."""

import math
from collections.abc import Callable, Iterator, Sequence

from game.editing.workspace import Workspace
from game.render.view import NO_HIGHLIGHTS, Highlights, Pixel
from game.sim.base.errors import InputError
from game.sim.base.units import Point
from game.sim.entities import Entity
from game.ui.input.pointer import Pointer
from game.ui.widgets.control import Control


def points_along(start: Pixel, path: Sequence[Pixel], spacing: float) -> Iterator[Pixel]:
    """The points of a path that follows `start`, with more put in so that no gap is longer than `spacing`."""
    for end in path:
        steps = math.ceil(math.dist(start, end) / spacing)
        for step in range(1, steps + 1):
            yield start[0] + (end[0] - start[0]) * step / steps, start[1] + (end[1] - start[1]) * step / steps
        start = end


class Drag:
    """One use of a tool, from the press to the release. This base class does nothing."""

    def sweep(self, path: Sequence[Pixel]) -> None:
        """The pointer has passed through all these pixels since the last frame. Most drags need only the last."""
        self.move(path[-1])

    def move(self, pixel: Pixel) -> None:
        """The pointer has moved, by more than it may slip in a click."""

    def tick(self) -> None:
        """A tick is about to pass with the button still down."""

    def end(self) -> None:
        """The button came up."""

    def show(self) -> Highlights:
        return NO_HIGHLIGHTS


class DragPath:
    """Follows the pointer through the world from where a drag began, without jumping at a seam."""

    def __init__(self, workspace: Workspace, start: Point) -> None:
        self._workspace = workspace
        self.start = self.end = start

    def extend(self, pixel: Pixel) -> None:
        step = self._workspace.state.space.offset(self.end, self._workspace.view.to_world(pixel))
        self.end = tuple((self.end + step).tolist())

    @property
    def offset(self) -> Point:
        return tuple(b - a for a, b in zip(self.start, self.end, strict=True))


class Tool:
    """A way of using the left button. With `left` set, it has a budget."""

    name = ""
    tip = ""
    key = ""  # the name of its own hotkey in the table of keys. Without one it gets a number.
    takes_buttons = False  # whether it can move or erase a button. Other tools leave a press on one to the button.
    shows_wires = False  # whether wires show in full while it is chosen
    left: Callable[[], int] | None = None

    def __init__(self, workspace: Workspace) -> None:
        self.workspace = workspace

    def hint(self) -> str:
        """A few words for the bottom bar."""
        return self.tip

    def options(self) -> list[Control]:
        """The controls shown above the tool bar while it is chosen."""
        return []

    def options_key(self) -> object:
        """What its `options` depend on. They are asked for again when this changes."""
        return None

    def cycle(self) -> None:
        """Its key was pressed again: move on to its next option."""

    def inherit(self, other: "Tool") -> None:
        """Take over the options of the tool that it replaces, where it has them too."""

    def press(self, pointer: Pointer) -> Drag:
        raise NotImplementedError

    def preview(self, pixel: Pixel) -> Highlights:
        """What a press here would do."""
        return NO_HIGHLIGHTS

    def outlined(self) -> frozenset[int]:
        """The ids of the things that are outlined for as long as it is chosen."""
        return frozenset()

    def remove_at(self, pixel: Pixel) -> bool:
        """A right click has met no wire and no thing of the player's. Return True if the tool removed something."""
        return False

    def owns(self, id: int) -> bool:
        """In a level, whether the thing with this id came out of this tool's budget."""
        return False

    def picks_up(self, entity: Entity) -> bool:
        """In a level, whether a press on this part of the player's should go to the tool that `owns` it."""
        return self.spent

    @property
    def spent(self) -> bool:
        return self.left is not None and self.left() <= 0

    def check_budget(self) -> None:
        if self.spent:
            raise InputError(f"{self.name}: there is none left. Move or remove one that you have placed.")
