"""The options screen, a card that can open over any scene."""

import sys

from game.storage.preferences import Options, Preferences
from game.ui import Button, Dialog, Interface, defaults_button, setting_rows

_LABELS = {
    "calm": "Reduced flashing and motion",
    "colour_blind": "Colour-blind palette",
    "retina": "Retina (at the next start)",
}


def open_options(ui: Interface, preferences: Preferences) -> None:
    """Each change acts at once, and all are saved when the card closes."""
    declared = [each for each in Options.declared().values() if each.name != "retina" or sys.platform == "darwin"]
    rows = setting_rows(declared, lambda name: getattr(preferences.options, name), preferences.change, labels=_LABELS)
    rows.append(defaults_button(declared, preferences.change))
    done = Button("Done", preferences.save, selected=True, key="Esc")
    ui.open(Dialog("Options", rows, [done], on_escape=preferences.save))
