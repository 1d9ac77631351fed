"""Starts the game, runs its loop, and closes the window however the loop ends."""

import contextlib
import sys

from game.app.crashes import open_crash_dialog, report_crash
from game.app.loop import App
from game.app.signals import on_ending_signals
from game.compute import accelerator
from game.scenes.scene import Scene


def run(scene: Scene | None = None) -> int:
    """Play, starting from `scene` or else from the menu, and return the exit code."""
    accelerator.prepare_in_background()
    app = App(scene)

    def end_after_this_frame() -> None:
        app.signalled = True

    with on_ending_signals(end_after_this_frame):
        return _play_and_close(app)


def _play_and_close(app: App) -> int:
    try:
        with contextlib.suppress(KeyboardInterrupt):
            app.loop()
        app.scenes.quit()
    except Exception:
        app.scenes.running = False  # the scene may be broken, so it must not be left and saved in the usual way
        message = report_crash(app.scene)
        print(message, file=sys.stderr)
        with contextlib.suppress(Exception):  # if the window is broken too, the terminal still has the message
            open_crash_dialog(app.scenes, message)
            app.loop()
        return 1
    finally:
        app.close()
    return int(app.scene.unmended_error() is not None)
