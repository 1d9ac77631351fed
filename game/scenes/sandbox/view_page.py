"""The side panel's page about how the world is shown."""

from game.render.view import Display
from game.scenes.sandbox.tuning_pages import applicable
from game.ui import Button, Control, Heading, Row, defaults_button, setting_rows
from game.ui.tools import Workspace

ZOOM_STEP = 3  # notches of the wheel


def view_rows(workspace: Workspace) -> list[Control]:
    """The camera's buttons and the view's settings. None of them is a command."""
    view, settings = workspace.view, applicable(Display.declared().values(), workspace)

    def change(name: str, value: object) -> None:
        view.display = view.display.changed({name: value})

    def zoom(notches: float) -> None:
        view.zoom(notches, (view.size[0] / 2, view.size[1] / 2))

    return [
        Heading("Camera"),
        Row(Button("Follow", "follow", selected=lambda: workspace.following), Button("Fit", "home")),
        Row(
            Button("Zoom in", lambda: zoom(ZOOM_STEP), "The wheel zooms too", "plus"),
            Button("Zoom out", lambda: zoom(-ZOOM_STEP), "The wheel zooms too", "minus"),
        ),
        Heading("Show"),
        *setting_rows(settings, lambda name: getattr(view.display, name), change),
        defaults_button(settings, change),
    ]
