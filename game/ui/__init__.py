"""The interface: controls, panels, dialogs and the key table. It turns input into actions and world gestures."""

from game.ui.input.keys import KEYS
from game.ui.input.pointer import Pointer
from game.ui.interface import Interface
from game.ui.picker import pick_file
from game.ui.playback import Playback
from game.ui.widgets.buttons import Button, Clickable, IconButton, Row, Switch, choices
from game.ui.widgets.control import Action, Control, Element, Live
from game.ui.widgets.dialogs import Dialog, confirm, progress
from game.ui.widgets.forms import defaults_button, setting_rows, transport
from game.ui.widgets.layout import Layout, Tab
from game.ui.widgets.readouts import Canvas, Counter, Figure, Heading, Meter, Text
from game.ui.widgets.sliders import Scrub, Slider, TextField

__all__ = [
    "KEYS", "Action", "Button", "Canvas", "Clickable", "Control", "Counter", "Dialog", "Element", "Figure", "Heading",
    "IconButton", "Interface", "Layout", "Live", "Meter", "Playback", "Pointer", "Row", "Scrub", "Slider", "Switch",
    "Tab", "Text", "TextField", "choices", "confirm", "defaults_button", "pick_file", "progress", "setting_rows",
    "transport",
]  # fmt: skip
