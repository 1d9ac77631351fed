"""The settings for how the bug problem is drawn: which parts are shown, and in which palette."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from game.pursuit.course import PursuitSettings
from game.render.palette import FIELD, TEXT, Colour, rgb
from game.sim.base.errors import unknown
from game.sim.base.settings import Settings, setting


@dataclass(frozen=True)
class Palette:
    """A background colour (`ground`), a neutral colour, and a ring of hues that the bugs share out."""

    ground: Colour
    neutral: Colour
    hues: str

    @property
    def dark(self) -> bool:
        return sum(self.ground) < sum(self.neutral)

    def colours(self, bugs: int) -> NDArray[np.float64]:
        """One colour for each bug, shaped (bugs, 3). The ring closes, so the last bug blends into the first."""
        ring = np.array([rgb(code) for code in self.hues.split()])
        stops = np.arange(len(ring)) / len(ring)
        places = np.arange(bugs) / bugs
        return np.column_stack([np.interp(places, stops, channel, period=1) for channel in ring.T])


PALETTES = {
    "prism": Palette(FIELD, TEXT, "#FF5468 #FFC857 #96F582 #3FE0E0 #4A9EFF #C77DFF"),
    "ember": Palette(rgb("#120A10"), rgb("#FFF1E0"), "#FFE08A #FF9F43 #FF4F5E #D6459B #FF7A59"),
    "ocean": Palette(rgb("#05101C"), TEXT, "#B8FFE8 #2FE0C8 #2FA4FF #7A7CFF #58D2FF"),
    "paper": Palette(rgb("#FBF8F1"), rgb("#1B2236"), "#D62246 #D97700 #2E8B3A #008C95 #1F5FD1 #8338C9"),
}


@dataclass(frozen=True)
class PursuitLook(Settings):
    """How a run of the bug problem is drawn. None of these settings changes the run."""

    polygon: bool = setting(True, "Show the polygon that the bugs start on.", group="Layers")
    show_bugs: bool = setting(True, "Show the bugs themselves.", group="Layers")
    paths: bool = setting(True, "Show where each bug has walked.", group="Layers")
    chase_lines: bool = setting(
        True, "Join each bug to its target every few steps, which makes the whirl.", group="Layers"
    )
    spiral: bool = setting(False, "Overlay the spiral that infinitely small steps would follow.", group="Layers")
    vectors: bool = setting(
        False, "In the window, show one bug's vector to its target, the unit vector and the step.", group="Layers"
    )
    lines_every: int = setting(
        0, "Steps from one set of chase lines to the next. 0 suits the run.", 0, 100, curved=True
    )
    palette: str = setting("prism", "The colours. Paper suits a printer or a bright room.", choices=tuple(PALETTES))
    theory: bool = setting(True, "Show the formulas, the theory's figures and its spiral. Hide them for a guess first.")

    @property
    def inks(self) -> Palette:
        return PALETTES[self.palette]


def read_values(values: Mapping[str, object]) -> tuple[PursuitSettings, PursuitLook]:
    """Sort a user's settings into the run's and the picture's. Given `sides` alone, every corner gets a bug."""
    given = {name.strip().lower(): value for name, value in values.items()}
    known = [*PursuitSettings.declared(), *PursuitLook.declared()]
    for name in given:
        if name not in known:
            raise unknown("setting", name, known)
    look = {name: given.pop(name) for name in PursuitLook.declared() if name in given}
    if "sides" in given:
        given.setdefault("bugs", given["sides"])
    return PursuitSettings().changed(given), PursuitLook().changed(look)
