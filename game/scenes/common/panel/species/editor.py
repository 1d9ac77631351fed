"""The species editor: add, rename and remove species, and set their look, their prey and their attractions."""

import dataclasses
import functools
from collections.abc import Callable

from game.render.appearance import draw_icon
from game.render.palette import ACCENT, FIELD, TEXT
from game.scenes.common.panel.species.grids import AttractionCell, FoodWeb, HuntCell, PairGrid, paint_cell
from game.scenes.common.panel.species.roster import Roster
from game.sim.base.settings import Setting
from game.sim.model.species import MAX_SPECIES, SHAPES, Species
from game.ui import Button, Clickable, Control, Row, Slider, Text, TextField, choices, setting_rows
from game.ui.widgets.control import now
from game.ui.widgets.pen import Pen

_PULL = Setting("attraction", 0.0, "The attraction of the cell that was last touched. Below 0 it repels.", -1, 1)


def surprise_button(roster: Roster) -> Button:
    return Button("Surprise me", roster.surprise, "Make a random world. Undo brings this one back", "dice")


class _ShapeButton(Clickable):
    """A button that shows one of the shapes that a species can have."""

    def paint(self, pen: Pen) -> None:
        lit = now(self.selected)
        paint_cell(pen, ACCENT if lit else None)
        draw_icon(pen.surface, pen.rect(pen.area.inflate(-9, -9)), self.label.lower(), FIELD if lit else TEXT)


class _PairSlider(Slider):
    """A slider for the attraction of the chosen pair of species. `pair` is a list that the grid changes in place."""

    def __init__(self, roster: Roster, pair: list[str]) -> None:
        def attract(pull: float) -> None:
            roster.attract(pair[0], pair[1], pull)

        super().__init__(_PULL, lambda: roster.attraction(pair[0], pair[1]), attract, roster.workspace.gesture)
        self._label = lambda: f"Pull of {pair[1].capitalize()} on {pair[0].capitalize()}"

    def state(self) -> object:
        return self.label, super().state()


@dataclasses.dataclass
class SpeciesEditor:
    """The page that Edit species opens in the Species tab. `close` goes back to the settings."""

    roster: Roster
    close: Callable[[], object]
    grid: int = 0  # 0 for hunting and 1 for attraction
    pair: list[str] = dataclasses.field(default_factory=list)  # the two species whose attraction the slider sets

    def version(self) -> object:
        return self.roster.names, self.roster.index, self.grid, bool(self.roster.workspace.state.settings.catch_radius)

    def rows(self) -> list[Control]:
        roster = self.roster
        names = roster.names
        name = names[roster.index or 0]
        add_tip = f"A new species, with a flock. A world holds up to {MAX_SPECIES}"
        remove_tip = f"Remove {name.capitalize()} and all its boids"
        return [
            Row(
                Button("Done", self.close, "Back to the chart and the settings"),
                Button("Mutate", roster.mutate, "Nudge every species' settings at random"),
                surprise_button(roster),
            ),
            Row(
                Button("Add species", roster.add, add_tip, "plus", enabled=len(names) < MAX_SPECIES),
                Button("Remove", lambda: roster.remove(name), remove_tip, "trash", enabled=len(names) > 1),
            ),
            *choices(
                [each.capitalize() for each in names],
                lambda: roster.index or 0,
                lambda index: setattr(roster, "chosen", names[index]),
            ),
            *self._appearance_rows(roster.named(name)),
            *choices(["Who hunts whom", "Attraction"], lambda: self.grid, functools.partial(setattr, self, "grid")),
            *(self._attraction_rows() if self.grid else self._hunting_rows()),
        ]

    def _appearance_rows(self, first: Species) -> list[Control]:
        roster = self.roster
        name = first.name

        def get(key: str) -> object:
            return getattr(roster.named(name) if name in roster.names else first, key)

        def change(key: str, value: object) -> None:
            roster.change(name, **{key: value})

        def shape(each: str) -> _ShapeButton:
            label = each.capitalize()
            return _ShapeButton(label, lambda: change("shape", each), label, selected=lambda: get("shape") == each)

        return [
            TextField("Name", name.capitalize, functools.partial(roster.rename, name), "Click to rename it"),
            *setting_rows([Species.declared()["colour"]], get, change, roster.workspace.gesture, headings=False),
            *([Row(*map(shape, SHAPES))] if roster.workspace.flat else []),
        ]

    def _hunting_rows(self) -> list[Control]:
        roster = self.roster
        if len(roster.names) == 1:
            return [Text("Add a second species, and one can hunt the other.")]
        harmless = not roster.workspace.state.settings.catch_radius
        return [
            Text("Click a cell: its row hunts its column."),
            PairGrid(roster, lambda hunter, prey: None if hunter == prey else HuntCell(roster, hunter, prey)),
            FoodWeb(roster),
            *([Text("Nobody is caught while Catch radius, under World, is 0.")] if harmless else []),
        ]

    def _attraction_rows(self) -> list[Control]:
        roster = self.roster
        if not self.pair or not set(self.pair) <= set(roster.names):
            self.pair = [roster.names[0], roster.names[0]]
        return [
            Text("Click or drag a cell: its row is drawn to its column, or below 0 driven off."),
            PairGrid(roster, lambda name, other: AttractionCell(roster, (name, other), self.pair)),
            _PairSlider(roster, self.pair),
        ]
