"""Ready-made groups of controls: the rows for declared settings, and the play, step and speed buttons."""

import functools
from collections.abc import Callable, Iterable, Mapping
from typing import Any

from game.render.palette import TEXT
from game.sim.base.settings import Setting, Value
from game.ui.playback import Playback
from game.ui.widgets.buttons import Button, IconButton, Switch, choices
from game.ui.widgets.colours import ColourPicker
from game.ui.widgets.control import Control
from game.ui.widgets.panels import Fold
from game.ui.widgets.pen import TYPE_SIZE, Ruler
from game.ui.widgets.readouts import Heading, Text
from game.ui.widgets.sliders import Gesture, Slider, one_gesture, tip_for

ACRONYMS = ("gif", "mp4")


def setting_rows(
    settings: Iterable[Setting],
    get: Callable[[str], Any],
    set: Callable[[str, Any], object],
    gesture: Gesture | None = None,
    headings: bool = True,
    labels: Mapping[str, str] | None = None,
    fold: str = "",
) -> list[Control]:
    """A control for each setting, gathered under its group. The advanced ones come last, behind a "More" row.

    `get` and `set` take a setting's name, and `labels` renames some. The window remembers whether "More" is open under
    the name `fold`. A choice whose value is None has no button selected.
    """

    def grouped(some: Iterable[Setting]) -> list[Control]:
        groups: dict[str, list[Control]] = {}
        for each in some:
            label = (labels or {}).get(each.name, each.label)
            own = functools.partial(get, each.name), functools.partial(set, each.name)
            rows = _rows_for(each, label, *own, gesture)
            groups.setdefault(each.group, [Heading(each.group)] if headings and each.group else []).extend(rows)
        return [row for rows in groups.values() for row in rows]

    declared = list(settings)
    usual = [each for each in declared if not each.advanced]
    advanced = [each for each in declared if each.advanced]
    folded = grouped(advanced)
    rows = grouped(usual)
    if folded:
        rows += [Fold(fold or f"from {advanced[0].name}", len(folded)), *folded]
    return rows


def _rows_for(
    setting: Setting,
    label: str,
    get: Callable[[], Any],
    set: Callable[[Value], object],
    gesture: Gesture | None,
) -> list[Control]:
    def change(value: Value) -> None:
        if value != get():
            with one_gesture(gesture):
                set(value)

    marked = label if setting.live else f"{label} (at reset)"
    match setting.kind:
        case "switch":
            return [Switch(marked, get, change, tip_for(setting))]
        case "choice":
            names = setting.choices
            captions = setting.choice_captions or [
                name.upper() if name in ACRONYMS else name.replace("_", " ").capitalize() for name in names
            ]
            buttons = choices(
                captions,
                lambda: names.index(value) if (value := get()) in names else -1,
                lambda index: change(names[index]),
                [tip_for(setting)] * len(names),
                per_row=4 if max(map(len, captions)) < 8 else 3,
            )
            return [Text(marked, TEXT, TYPE_SIZE), *buttons]
        case "colour":
            return ColourPicker(setting, marked, get, set, gesture).rows()
        case _:
            return [Slider(setting, get, set, gesture, label=label)]


def defaults_button(
    settings: Iterable[Setting],
    set: Callable[[str, Any], object],
    default: Callable[[str], Value] | None = None,
    gesture: Gesture | None = None,
) -> Button:
    """A button that restores the declared defaults, or those that `default` gives, as one gesture."""
    declared = list(settings)

    def restore() -> None:
        with one_gesture(gesture):
            for each in declared:
                set(each.name, default(each.name) if default else each.default)

    return Button("Defaults", restore, "Put these settings back as they came", "undo")


class _SpeedButton(Button):
    def width(self, ruler: Ruler, squeeze: int) -> float:
        return 36


def transport(playback: Playback, back: bool = True) -> list[Control]:
    """The top bar's play, step and speed buttons. The scene must bind "step", "reset" and, if `back`, "step_back"."""
    pause = Button(
        lambda: "Play" if playback.paused else "Pause",
        "pause",
        icon=lambda: "play" if playback.paused else "pause",
        selected=lambda: playback.paused,
    )
    buttons: list[Control] = [
        pause,
        Button("Step", "step", icon="step"),
        Button("Reset", "reset", icon="reset"),
        IconButton("Slower", "slower", icon="minus"),
        _SpeedButton(lambda: playback.speed_label, playback.normal_speed, "Back to normal speed"),
        IconButton("Faster", "faster", icon="plus"),
    ]
    if back:
        buttons.insert(0, IconButton("Step back", "step_back", icon="step_back"))
    return buttons
