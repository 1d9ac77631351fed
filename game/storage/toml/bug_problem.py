"""The bug problem's files: saved starting conditions, and the palette that is remembered between runs."""

from collections.abc import Iterable
from pathlib import Path

from game.pursuit.course import Course, Points, PursuitSettings, on_canvas, read_start
from game.sim.base.errors import InputError
from game.storage import atomic
from game.storage.home import home
from game.storage.toml import messages
from game.storage.toml.tables import Table

VERSION = 1
HEADING = "bug_problem"


def is_start(path: Path) -> bool:
    """Whether a file is TOML with a `[bug_problem]` table. The values in that table are not checked."""
    try:
        return path.suffix.lower() == ".toml" and HEADING in Table.read(path, VERSION)
    except InputError:
        return False


def save_start(path: Path, course: Course) -> None:
    """Write the inputs of a run, and where its bugs start unless that is on the corners."""
    lines = [f"version = {VERSION}", "", f"[{HEADING}]"]
    lines += [f"{name} = {value}" for name, value in course.settings.values().items()]
    if not course.regular:
        places = [f"    [{x!r}, {y!r}]," for x, y in on_canvas(course.points[0]).tolist()]
        lines += ["# x and y of each bug, from the top left of the 800 by 800 canvas", "start = [", *places, "]"]
    atomic.write(path, messages.marked("\n".join(lines) + "\n"))


def load_start(path: Path) -> tuple[PursuitSettings, Points | None]:
    """The inputs in a file, and the bugs' places if it gives them. Given `sides` alone, every corner gets a bug."""
    top = Table.read(path, VERSION)
    top.allow([HEADING])
    table = top.table(HEADING)
    if "sides" in table:
        table.content.setdefault("bugs", table.get("sides"))
    settings = table.settings(PursuitSettings(), also=["start"])
    with table.blamed():
        return settings, read_start(table.get("start"), settings.bugs) if "start" in table else None


def _palette_file() -> Path:
    return home() / "bugs.toml"


def remembered_palette(choices: Iterable[str]) -> str | None:
    """The palette that was last chosen, or None if its file is missing or cannot be used."""
    try:
        return Table.read(_palette_file(), VERSION).choice("palette", choices)
    except InputError:
        return None


def remember_palette(name: str) -> None:
    atomic.write(_palette_file(), f'version = {VERSION}\npalette = "{name}"\n', make_folder=True)
