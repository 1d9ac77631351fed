"""Writes rows as CSV, and escapes text so that a spreadsheet never runs a user's name as a formula."""

import csv
import itertools
from collections.abc import Iterable, Mapping
from pathlib import Path

from game.storage import atomic

Cell = bool | int | float | str | None  # None is an empty cell
CsvRow = Mapping[str, Cell]


def write(path: Path, rows: Iterable[CsvRow], byte_order_mark: bool = False) -> None:
    """Write a CSV file with a column for each key that any row has. A row that lacks a key has an empty cell there.

    Some spreadsheets misread accented letters unless the file starts with a `byte_order_mark`.
    """
    encoding = "utf-8-sig" if byte_order_mark else "utf-8"
    columns: dict[str, None] = {}
    header: list[str] = []
    with atomic.replacing(path) as draft:
        with draft.open("w", encoding=encoding, newline="") as file:
            table = csv.writer(file, lineterminator="\n")
            for number, row in enumerate(rows):
                columns |= dict.fromkeys(row)
                if number == 0:
                    header = list(columns)
                    table.writerow(map(_escaped, header))
                table.writerow(_escaped(row.get(name)) for name in columns)
        if len(columns) > len(header):
            _widen(draft, list(columns), encoding)


def _widen(path: Path, columns: list[str], encoding: str) -> None:
    """Give a file this longer header, and fill up its short rows. There may be too many rows to keep in memory."""
    with (
        atomic.replacing(path) as wider,
        path.open(encoding=encoding, newline="") as old,
        wider.open("w", encoding=encoding, newline="") as new,
    ):
        table = csv.writer(new, lineterminator="\n")
        table.writerow(map(_escaped, columns))
        for cells in itertools.islice(csv.reader(old), 1, None):
            table.writerow(cells + [""] * (len(columns) - len(cells)))


def _escaped(cell: Cell) -> Cell:
    """A cell as it is written. Text that looks like a formula gets a leading apostrophe, which marks it as text.

    Some spreadsheets split a line at semicolons, so the text after each semicolon is escaped too.
    """
    if not isinstance(cell, str):
        return str(cell).lower() if isinstance(cell, bool) else cell
    return ";".join(f"'{part}" if part.lstrip(' "').startswith(tuple("=+-@\t\r")) else part for part in cell.split(";"))
