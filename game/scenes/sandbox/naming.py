"""The dialog in which the player names a world, and describes it."""

from collections.abc import Callable

from game.sim.scenario import Scenario
from game.storage.flock import shelf
from game.ui import Button, Dialog, Interface, Text, TextField

FITS_IN_FIELD = 80  # characters. A longer description is written out in full below its field.
INVITATION = "Say what to watch, or what to try. It goes with the world when you share it."


def ask_for_name(ui: Interface, scenario: Scenario, take: Callable[[str, str], object]) -> None:
    """`take` is given the new name and description, unless the player cancels."""
    name = scenario.title
    description = scenario.about

    def set_name(words: str) -> None:
        nonlocal name
        name = shelf.check_name(words)

    def set_description(words: str) -> None:
        nonlocal description
        description = " ".join(words.split())  # the field holds no more than a file can

    def finish() -> None:
        ui.close(dialog)
        take(shelf.check_name(name[: shelf.LONGEST_NAME] or "Untitled"), description)

    rows = [
        TextField("Name", lambda: name, set_name, on_enter=finish),
        TextField("Description", lambda: description, set_description, on_enter=finish),
        Text(
            lambda: description if len(description) > FITS_IN_FIELD else INVITATION,
            lines=3,
        ),
    ]
    buttons = Button("Done", finish, selected=True), Button("Cancel", lambda: None, key="Esc")
    dialog = Dialog("Name this world", rows, buttons, width=680, typing=True)
    ui.open(dialog)
