"""The chart of a sweep: a panel for each measure, against the first setting that was varied."""

import itertools
import statistics
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import pygame

from game.render import text
from game.render.charts import Series, line_chart
from game.render.palette import ACCENT, DIM, PANEL, Colour, mix, rgb
from game.sim.base.settings import Value
from game.sim.scenario import Scenario

SIZE = (1600, 1000)
MOST_RECORDS = 4  # of users' rules, each in a panel of its own
SCALE = 1.7  # of the charts' text and lines
PANEL_MARGIN, HEADER = 28, 132  # pixels
LINE_COLOURS = (ACCENT, *map(rgb, ("#4A9EFF", "#FF5468", "#96F582", "#C792FF", "#4DE8E0", "#FF9A4D", "#E6ECF8")))

SweepResult = Mapping[str, Any]

_SHARES = {f"mean_{name}": f"{name.capitalize()}, second half of the run" for name in ("polarisation", "rotation")}
_TOTALS = {"flocks": "Flocks at the end", "catches": "Catches", "particles": "Particles at the end"}


def sweep_chart(scenario: Scenario, varied: Sequence[str], rows: Sequence[SweepResult]) -> bytes:
    """The chart as raw BGRA pixels of `SIZE`. There is a line for each combination of the other varied settings."""
    across, *others = varied or ["seed"]
    groups: dict[str, list[SweepResult]] = {}
    for row in rows:
        groups.setdefault(", ".join(f"{name} = {row[name]}" for name in others), []).append(row)
    lines = dict(zip(groups, LINE_COLOURS, strict=False))
    places = _places([row[across] for row in rows])
    named = [f"{place} = {value}" for value, place in places.items() if isinstance(value, bool | str)]
    x_label = f"{across} ({', '.join(named)})" if named else across

    surface = pygame.Surface(SIZE, depth=32)
    surface.fill(PANEL)
    _header(surface, scenario, rows, lines, len(groups))
    panels = _panels(scenario, rows)
    for (column, title), rect in zip(panels.items(), _grid(len(panels)), strict=False):
        series = []
        for label, colour in lines.items():
            if len(lines) == 1:
                faint = mix(colour, PANEL, 0.55)
                series += [_series(groups[label], across, places, column, pick, faint, True) for pick in (min, max)]
            series.append(_series(groups[label], across, places, column, statistics.fmean, colour, False))
        y_range = (0, 1) if column in _SHARES else None
        line_chart(surface, rect, series, None, y_range, SCALE, text.shorten(x_label, 19, rect.width - 40), title, True)
    return pygame.image.tobytes(surface, "BGRA")


def _places(values: Sequence[Value]) -> dict[Value, float]:
    """Where each value lies along the axis: a number at itself, and choices one after another."""
    distinct = list(dict.fromkeys(values))
    if isinstance(distinct[0], bool | str):
        return {value: place for place, value in enumerate(distinct, 1)}
    return {value: float(value) for value in sorted(distinct)}


def _series(
    rows: Sequence[SweepResult],
    across: str,
    places: Mapping[Value, float],
    column: str,
    summary: Callable[[list[float]], float],
    colour: Colour,
    dashed: bool,
) -> Series:
    by_place: dict[float, list[float]] = {place: [] for place in places.values()}
    for row in rows:
        if row.get(column) is not None:  # a rule may have recorded nothing in this run
            by_place[places[row[across]]].append(float(row[column]))
    by_place = {place: values for place, values in by_place.items() if values}
    xs, ys = list(by_place), [summary(values) for values in by_place.values()]
    if len(xs) == 1:  # a lone point would draw no line
        xs, ys = [xs[0] - 0.5, xs[0] + 0.5], ys * 2
    return Series(ys, colour, xs, dashed)


def _panels(scenario: Scenario, rows: Sequence[SweepResult]) -> dict[str, str]:
    """The title of each column that has something to show."""
    panels = {column: f"{column} at the end" for column in _records(scenario, rows)[:MOST_RECORDS]}
    panels |= _SHARES | {column: title for column, title in _TOTALS.items() if any(row[column] for row in rows)}
    counts = {
        f"{each.name}.mean_count": f"{each.name.capitalize()}, second half of the run" for each in scenario.species
    }
    if "catches" in panels or any(row[column] != rows[0][column] for column in counts for row in rows):
        panels |= counts
    return panels


def _records(scenario: Scenario, rows: Sequence[SweepResult]) -> list[str]:
    """The columns that users' rules have recorded. Each is named `rule.name`, and has a column `rule.mean_name` too."""
    species = {each.name for each in scenario.species}
    columns = dict.fromkeys(column for row in rows for column, value in row.items() if value is not None)
    of_rules = (each for each in columns if "." in each and each.partition(".")[0] not in species)
    return [each for each in of_rules if each.replace(".", ".mean_") in columns]


def _grid(count: int) -> list[pygame.Rect]:
    across = 2 if count <= 4 else 3 if count <= 9 else 4
    down = -(-count // across)
    width, height = (SIZE[0] - PANEL_MARGIN) // across, (SIZE[1] - HEADER) // down
    corners = (
        (PANEL_MARGIN + x * width, HEADER + y * height) for y, x in itertools.product(range(down), range(across))
    )
    return [pygame.Rect(corner, (width - PANEL_MARGIN, height - PANEL_MARGIN)) for corner in corners]


def _header(
    surface: pygame.Surface, scenario: Scenario, rows: Sequence[SweepResult], lines: Mapping[str, Colour], of: int
) -> None:
    """Write the title, what the lines mean, and their legend. `of` is how many combinations there are in all."""
    room = SIZE[0] - 2 * PANEL_MARGIN
    seeds = len({row["seed"] for row in rows})
    text.draw(surface, text.shorten(scenario.title, 34, room - 200), (PANEL_MARGIN, 14), 34, bold=True)
    spread = " Dashed: the lowest and the highest." if of == 1 and seeds > 1 else ""
    left_out = f" The first {len(lines)} of {of} combinations are shown." if of > len(lines) else ""
    meaning = f"Runs of {rows[0]['tick']:,} ticks. Means over {seeds} seed{'s' * (seeds > 1)}.{spread}{left_out}"
    text.draw(surface, meaning, (PANEL_MARGIN, 62), 20, DIM)
    x = PANEL_MARGIN
    for label, colour in lines.items():
        x = text.draw(surface, text.shorten(label, 20, room // len(lines) - 24), (x, 92), 20, colour).right + 24
