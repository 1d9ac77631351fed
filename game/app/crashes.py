"""What happens after an unexpected error: the world and a log are saved, and the player is told where they are."""

import sys
import traceback

import pygame

from game.app.scene_switcher import SceneSwitcher
from game.compute import accelerator
from game.scenes.scene import Scene
from game.sim.base.errors import InputError
from game.storage import atomic
from game.storage.home import home
from game.ui import Button, Dialog, Text
from game.version import __version__


def report_crash(scene: Scene) -> str:
    """Save the world and a log, and return what to tell the player. Call it inside the `except` block."""
    log = f"Flockyard {__version__}, Python {sys.version}, {accelerator.backend()}\n\n{traceback.format_exc()}"
    lines = ["Flockyard met an unexpected error and has to stop."]
    try:
        if saved := scene.rescue():
            lines.append(f"Your world is saved in {saved}")
    except Exception as error:
        lines.append(f"Your world could not be saved: {error}")
    path = home() / "crash.log"
    try:
        atomic.write(path, log, make_folder=True)
        lines.append(f"The details are in {path}")
    except InputError:
        lines.append(log)
    return "\n".join(lines)


def open_crash_dialog(scenes: SceneSwitcher, message: str) -> None:
    """Replace the broken scene with a dialog that shows the message, for a player who cannot see a terminal."""
    scenes.abandon()
    quit = Button("Quit", scenes.quit, selected=True)
    scenes.current.ui.open(Dialog("Sorry", [Text(message, size=14)], [quit], width=620, on_escape=scenes.quit))
    scenes.running = pygame.display.get_driver() != "dummy"  # with no real window, nobody could click Quit
