"""Runs the real game from its real command line, and writes what it is doing to a file after each frame.

Usage: python -m tests.launcher REPORT WATCH [ARGUMENT…], where WATCH is a JSON object of expressions over `app`.
"""

import itertools
import json
import os
import runpy
import sys
from pathlib import Path

from game.app.loop import App
from tests.driver import reachable_controls


def describe(app, watch):
    """What a player could see, and the value of each watched expression (None while it means nothing)."""
    controls = {}
    for panel, element in reachable_controls(app.ui):
        controls.setdefault(element.control.label, {"rect": list(element.rect), "panel": list(panel.rect)})
    state = {
        "scene": type(app.scene).__name__,
        "handle": app.shell.window.handle,
        "window": list(app.shell.window.position),
        "size": list(app.shell.screen.size),
        "view": list(app.ui.view),
        "paused": app.scene.playback.paused,
        "dialog": app.ui.dialog and app.ui.dialog.title,
        "controls": controls,
        "toasts": [toast.message for toast in app.ui.notes.toasts],
    }
    for name, expression in watch.items():
        try:
            state[name] = eval(expression, {"app": app})
        except (AttributeError, LookupError, TypeError):
            state[name] = None
    return state


def main():
    report, watch = Path(sys.argv[1]), json.loads(sys.argv[2])
    draft, real_frame, count = report.with_suffix(".draft"), App.frame, itertools.count()

    def frame(app, events, seconds):
        app.ui.prompt_bar.enabled = False  # the prompts of a first visit have tests of their own
        timing = real_frame(app, events, seconds)
        draft.write_text(json.dumps(describe(app, watch) | {"frame": next(count)}, default=str))
        os.replace(draft, report)
        return timing

    App.frame = frame
    sys.argv[1:] = sys.argv[3:]
    runpy.run_module("game", run_name="__main__")


if __name__ == "__main__":
    main()
