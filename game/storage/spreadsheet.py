"""Writes rows as CSV in which users' names stay text: a spreadsheet never takes one for a formula."""

import csv
from collections.abc import Iterable, Mapping
from pathlib import Path

from game.storage import atomic

Cell = bool | int | float | str | None  # None is an empty cell
Row = Mapping[str, Cell]


def write(path: Path, rows: Iterable[Row], byte_order_mark: bool = False) -> None:
    """The first row's keys are the header. Without the mark, some spreadsheets misread accents."""
    encoding = "utf-8-sig" if byte_order_mark else "utf-8"
    with atomic.replacing(path) as draft, draft.open("w", encoding=encoding, newline="") as file:
        table = csv.writer(file, lineterminator="\n")
        for number, row in enumerate(rows):
            if number == 0:
                table.writerow(map(_plain, row))
            table.writerow(map(_plain, row.values()))


def _plain(cell: Cell) -> Cell:
    """A leading apostrophe is how spreadsheets mark text. Some split at semicolons, so a cell may start there too."""
    if not isinstance(cell, str):
        return str(cell).lower() if isinstance(cell, bool) else cell
    return ";".join(f"'{part}" if part.lstrip(' "').startswith(tuple("=+-@\t\r")) else part for part in cell.split(";"))
