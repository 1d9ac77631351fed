"""The side panel's page about how the world is shown."""

from game.editing.tools import Workspace
from game.render.life.colour_scale import BY_HEADING, BY_PACE, BY_SPEED, title_of
from game.render.view import Display
from game.scenes.common.panel.species.page import applicable
from game.scenes.common.relevance import colourings
from game.sim.model.state import State
from game.ui import Button, Control, Heading, Row, Tab, choices, defaults_button, setting_rows

ZOOM_STEP = 3  # notches of the wheel
TIPS = {
    "species": "In the colour of its species",
    "flock": "By the flock that it started in",
    BY_SPEED: "By how fast it flies now",
    BY_HEADING: "By the way that it faces, seen from above",
    BY_PACE: "By the speed that it inherited",
}


def view_tab(workspace: Workspace) -> Tab:
    """The View tab. Its rows change with the world: a reloaded rule, for example, may remember a new value."""

    def version() -> object:
        return colourings(workspace.state), _unused_settings(workspace.state)

    return Tab("View", lambda: _view_rows(workspace), version)


def _unused_settings(state: State) -> list[str]:
    """The settings that would change nothing here."""
    causes = {"seam": state.space.wrapping, "glow": state.sources}
    return [name for name, cause in causes.items() if not cause]


def _view_rows(workspace: Workspace) -> list[Control]:
    """The camera's buttons and the view's settings. They do not change the world, so they are not logged."""
    view = workspace.view
    settings = applicable(Display.declared().values(), workspace)
    shown = [each for each in settings if each.name not in ("colour_by", *_unused_settings(workspace.state))]
    ways = colourings(workspace.state)
    labels = [title_of(each) for each in ways]
    longest = max(map(len, labels))
    per_row = 2 if longest > 12 else 3 if longest > 7 else 4
    tips = [TIPS.get(way, f"By each boid's own {label.lower()}") for way, label in zip(ways, labels, strict=True)]

    def chosen() -> int:
        return ways.index(view.display.colour_by) if view.display.colour_by in ways else -1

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
        Heading("Colour by"),
        *choices(labels, chosen, lambda index: change("colour_by", ways[index]), tips, per_row),
        Heading("Show"),
        *setting_rows(shown, lambda name: getattr(view.display, name), change),
        defaults_button(settings, change),
    ]
