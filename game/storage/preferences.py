"""The player's options, kept between runs."""

import json
from dataclasses import dataclass

from game.sim.base.errors import InputError
from game.sim.base.settings import Settings, Value, setting
from game.storage import atomic
from game.storage.home import home

VERSION = 1
LARGEST_FILE = 65_536  # bytes


@dataclass(frozen=True)
class Options(Settings):
    """What the options screen offers."""

    volume: float = setting(0.6, "How loud the sounds are.", group="Sound")
    mute: bool = setting(False, "Silence every sound.", group="Sound")
    interface_scale: float = setting(
        1.0, "The size of text and controls, as far as the window has room.", 0.75, 2, unit="×", group="Display"
    )
    calm: bool = setting(False, "Tone down flashes, fades and camera movement.", group="Display")
    colour_blind: bool = setting(False, "Species colours that stay apart with any colour vision.", group="Display")
    retina: bool = setting(
        False,
        "Sharper on a Mac's Retina screen, with four times the pixels to draw. From the next start.",
        group="Display",
    )
    record_as: str = setting(
        "best",
        "The kind of file that Record makes. Best is MP4 with the video extra, and GIF without it.",
        choices=("best", "gif", "mp4"),
        group="Capture",
    )
    capture_interface: bool = setting(
        False,
        "Put the bars and panels into pictures and recordings, not the world alone.",
        group="Capture",
        caption="Include the interface",
    )


class Preferences:
    """The options, the prompts that the player has been through, and their file.

    A missing, damaged or read-only file never stops the game.
    """

    def __init__(self) -> None:
        self.path = home() / "preferences.json"
        self._saved = self._read()
        self.options, self.prompts_done = self._saved

    def change(self, name: str, value: Value) -> None:
        """Use a new value from now on. `save` keeps it for later runs."""
        self.options = self.options.changed({name: value})

    def save(self) -> None:
        """Write any changes. If that fails they still apply to this run, and an `InputError` is raised only once."""
        if (self.options, self.prompts_done) != self._saved:
            self._saved = self.options, self.prompts_done
            content = {"version": VERSION, "options": self.options.values()}
            if self.prompts_done:
                content["prompts_done"] = sorted(self.prompts_done)
            atomic.write(self.path, json.dumps(content, indent=2) + "\n", make_folder=True)

    def _read(self) -> tuple[Options, frozenset[str]]:
        """The saved options, and the names of the prompts that are done or skipped.

        Options that only a later release knows are skipped. A damaged file is set aside.
        """
        try:
            with self.path.open("rb") as file:
                content = json.loads(file.read(LARGEST_FILE))
            known = {name: value for name, value in content["options"].items() if name in Options.declared()}
            return Options().changed(known), frozenset(map(str, content.get("prompts_done", ())))
        except OSError:
            pass
        except (InputError, ValueError, LookupError, TypeError, AttributeError, RecursionError):
            atomic.set_aside(self.path)
        return Options(), frozenset()
