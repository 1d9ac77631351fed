"""Onslaught's cards: how it is played and scored, the choice of an upgrade, and the run so far."""

import collections
import functools
from collections.abc import Callable

from game.arcade.onslaught.referee import CATCH, CLEARED, Onslaught
from game.arcade.onslaught.upgrades import UPGRADES
from game.render.palette import ACCENT, CONTROL, DIM, FIELD, TEXT
from game.ui import Action, Button, Control, Dialog, Element, Figure, Heading, Row, Text
from game.ui.widgets.pen import Pen, Ruler


def rules(pad: bool) -> list[Control]:
    """The rows that explain the game. With `pad`, they name a gamepad's buttons."""
    fling = "X or the left trigger" if pad else "X, J or a right click"
    return [
        Text("You lead Red. Blue that you catch join your flock. Green takes one of your lives.", TEXT, 14),
        Text(f"{fling} flings your flock ahead, to catch Blue and to down Green.", TEXT, 14),
        Text("Fly into a turquoise ring for a shield, double points or more followers.", TEXT, 14),
        Heading("Points"),
        Figure("Catch a Blue", f"{CATCH} × combo", ACCENT),
        Figure("Down a Green, which costs a follower", "20 or more × combo", ACCENT),
        Figure("Outlast a wave", f"{CLEARED} × its number", ACCENT),
        Text("Each catch or downed Green raises the combo. It ends after two seconds without one."),
    ]


def recap(game: Onslaught, daily_seed: int | None) -> list[Control]:
    """The rows that say if the run is a daily one, and list the upgrades in the order in which they were taken."""
    rows: list[Control] = []
    if daily_seed is not None:
        rows.append(Text(f"Seed of the day: {daily_seed}", ACCENT, 14, centred=True))
    taken = collections.Counter(UPGRADES[name].title for name in game.upgrades)
    if taken:
        listed = ", ".join(f"{title} ×{count}" if count > 1 else title for title, count in taken.items())
        rows.append(Text(f"Upgrades: {listed}", TEXT, centred=True))
    return rows


class _UpgradePicture(Control):
    """The picture and the words above an upgrade's button."""

    def __init__(self, name: str, owned: int, take: Action) -> None:
        self._upgrade = UPGRADES[name]
        self._owned = owned
        self._take = take

    def height(self, ruler: Ruler, width: float) -> float:
        return 138

    def paint(self, pen: Pen) -> None:
        middle = pen.area.centerx
        pen.box(pen.area, CONTROL if pen.hovered else FIELD, 10)
        pen.icon(self._upgrade.icon, (middle, 36), ACCENT, 36)
        for place, line in enumerate(pen.wrap(self._upgrade.about, pen.area.width - 20, 13)):
            pen.text(line, (middle, 76 + 18 * place), TEXT, 13, anchor="center")
        if self._owned:
            pen.text(f"taken ×{self._owned}", (middle, 124), DIM, 11, anchor="center")

    def activate(self, element: Element) -> None:
        element.ui.click(self, self._take)


def upgrade_card(game: Onslaught, take: Callable[[str], object], on_escape: Action) -> Dialog:
    """The card on which the player chooses an upgrade. Its buttons use the number keys of the first three tools."""
    pictures = (_UpgradePicture(name, game.upgrades.count(name), functools.partial(take, name)) for name in game.offer)
    following = game.waves[game.coming[1]]
    rows = [Text(f"Next: {following.title}. {following.advice}.", DIM, 14, centred=True), Row(*pictures)]
    buttons = [
        Button(f"{number}  {UPGRADES[name].title}", f"tool_{number}", "Take it")
        for number, name in enumerate(game.offer, 1)
    ]
    return Dialog("Choose an upgrade", rows, buttons, colour=ACCENT, width=614, on_escape=on_escape)
