"""The species editor: add and remove species, and set their look, and what they do to each other and to layers."""

import dataclasses
import functools
from collections.abc import Callable

from game.render.appearance import draw_icon
from game.render.palette import ACCENT, FIELD, TEXT
from game.scenes.common.panel.species.grids import AttractionCell, FoodWeb, LinkCell, PairGrid, paint_cell
from game.scenes.common.panel.species.layer_use import LayerUseRows
from game.scenes.common.panel.species.roster import Roster
from game.sim.base.settings import Setting
from game.sim.model.species import MAX_SPECIES, SHAPES, Species
from game.storage.toml.species_kinds import SpeciesKind
from game.ui import Button, Clickable, Control, Row, Slider, Text, TextField, choices, setting_rows
from game.ui.widgets.control import now
from game.ui.widgets.pen import Pen

_PULL = Setting("attraction", 0.0, "The pull in the cell that you last clicked. Below 0 it pushes away.", -1, 1)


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
    section: str = "Hunting"
    pair: list[str] = dataclasses.field(default_factory=list)  # the two species whose attraction the slider sets

    def __post_init__(self) -> None:
        self._layer_use = LayerUseRows(self.roster)

    def version(self) -> object:
        roster = self.roster
        catches = bool(roster.workspace.state.settings.catch_radius)
        own = self._own
        return roster.names, own.name, self.section, catches, own.becomes, self._layer_use.version(own)

    @property
    def _own(self) -> Species:
        """The species that is being edited."""
        return self.roster.species[self.roster.index or 0]

    def pinned_rows(self) -> list[Control]:
        """The buttons that add, remove and choose species."""
        roster = self.roster
        names = roster.names
        name = self._own.name
        add_tip = f"A plain species, with a flock. A world holds up to {MAX_SPECIES}"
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
            *([Row(*map(self._ready_made_button, roster.kinds))] if len(names) < MAX_SPECIES else []),
            *choices(
                [each.capitalize() for each in names],
                lambda: roster.index or 0,
                lambda index: setattr(roster, "chosen", names[index]),
            ),
        ]

    def rows(self) -> list[Control]:
        return [*self._appearance_rows(self._own), *self._section_rows()]

    def _ready_made_button(self, kind: SpeciesKind) -> Button:
        return Button(f"Add {kind.species.name}", lambda: self.roster.add_ready_made(kind), kind.about, "plus")

    def _section_rows(self) -> list[Control]:
        sections: dict[str, Callable[[], list[Control]]] = {
            "Hunting": self._hunting_rows,
            "Attraction": self._attraction_rows,
            "Becomes": self._becoming_rows,
        }
        if self.roster.workspace.state.layers:
            sections["Layers"] = lambda: self._layer_use.rows(self._own)
        titles = list(sections)
        shown = titles.index(self.section) if self.section in titles else 0
        buttons = choices(titles, lambda: shown, lambda index: setattr(self, "section", titles[index]))
        return [*buttons, *sections[titles[shown]]()]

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

        declared = [Species.declared()[key] for key in ("colour", "size")]
        return [
            TextField("Name", name.capitalize, functools.partial(roster.rename, name), "Click to rename it"),
            *setting_rows(declared, get, change, roster.workspace.gesture, headings=False),
            *([Row(*map(shape, SHAPES))] if roster.workspace.flat else []),
        ]

    def _hunting_rows(self) -> list[Control]:
        roster = self.roster
        if len(roster.names) == 1:
            return [Text("Add a second species, and one can hunt the other.")]
        harmless = not roster.workspace.state.settings.catch_radius
        return [
            Text("Click a cell: its row hunts its column."),
            self._link_grid("hunts", roster.hunts, roster.toggle_hunt),
            FoodWeb(roster),
            *([Text("Nobody is caught while Catch radius, under World, is 0.")] if harmless else []),
        ]

    def _becoming_rows(self) -> list[Control]:
        roster = self.roster
        if len(roster.names) == 1:
            return [Text("Add a second species, and one can become the other.")]
        own = self._own
        rate = Slider(
            Species.declared()["becomes_rate"],
            lambda: (roster.named(own.name) if own.name in roster.names else own).becomes_rate,
            lambda value: roster.change(own.name, becomes_rate=value),
            roster.workspace.gesture,
            label=f"Rate from {own.name.capitalize()} to {own.becomes.capitalize()}",
        )
        return [
            Text("Click a cell: its row becomes its column."),
            self._link_grid("becomes", roster.becomes, roster.toggle_becoming),
            *([rate] if own.becomes else []),
        ]

    def _link_grid(
        self, verb: str, is_on: Callable[[str, str], bool], toggle: Callable[[str, str], object]
    ) -> PairGrid:
        def cell(row: str, column: str) -> LinkCell | None:
            return None if row == column else LinkCell(self.roster, verb, (row, column), is_on, toggle)

        return PairGrid(self.roster, cell)

    def _attraction_rows(self) -> list[Control]:
        roster = self.roster
        if not self.pair or not set(self.pair) <= set(roster.names):
            self.pair = [roster.names[0], roster.names[0]]
        return [
            Text("Click or drag a cell: its row is drawn to its column, or below 0 driven off."),
            PairGrid(roster, lambda name, other: AttractionCell(roster, (name, other), self.pair)),
            _PairSlider(roster, self.pair),
        ]
