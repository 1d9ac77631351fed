"""Writes rows as CSV, and escapes text so that a spreadsheet never runs a user's name as a formula."""

import csv
from collections.abc import Iterable, Mapping
from pathlib import Path

from game.storage import atomic

Cell = bool | int | float | str | None  # None is an empty cell
CsvRow = Mapping[str, Cell]


def write(path: Path, rows: Iterable[CsvRow], byte_order_mark: bool = False) -> None:
    """Write a CSV file, with the first row's keys as the header.

    Some spreadsheets misread accented letters unless the file starts with a `byte_order_mark`.
    """
    encoding = "utf-8-sig" if byte_order_mark else "utf-8"
    with atomic.replacing(path) as temporary, temporary.open("w", encoding=encoding, newline="") as file:
        table = csv.writer(file, lineterminator="\n")
        for number, row in enumerate(rows):
            if number == 0:
                table.writerow(map(_escaped, row))
            table.writerow(map(_escaped, row.values()))


def _escaped(cell: Cell) -> Cell:
    """A cell as it is written. Text that looks like a formula gets a leading apostrophe, which marks it as text.

    Some spreadsheets split a line at semicolons, so the text after each semicolon is escaped too.
    """
    if not isinstance(cell, str):
        return str(cell).lower() if isinstance(cell, bool) else cell
    return ";".join(f"'{part}" if part.lstrip(' "').startswith(tuple("=+-@\t\r")) else part for part in cell.split(";"))
