"""Runs a Python file of rules that the user has named.

This runs arbitrary code, so no save, scenario or level is ever allowed to name such a file.
"""

import contextlib
import contextvars
import importlib
import inspect
import sys
import traceback
import types
import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from game.sim.base.errors import InputError
from game.sim.boids.rules import Rule
from game.storage.paths import PathLike, as_path, read_bytes, shown

MAX_RULE_FILE_BYTES = 4 * 2**20
NOT_UTF_8 = "It is saved as UTF-16 or ANSI, and Python needs UTF-8. In your editor, Save As with the encoding UTF-8."

Stamp = tuple[int, int, int]

_loading = contextvars.ContextVar("loading", default=False)


class RuleFile:
    """A Python file of rules, which the user may edit and load again while the game runs."""

    def __init__(self, path: PathLike) -> None:
        self.path = as_path(path)
        self._stamps: dict[Path, Stamp | None] = {self.path: None}  # of the file and of those that it imports

    def load(self) -> list[Rule]:
        """Run the file afresh, and return an instance of each rule that it defines."""
        code = self.read()
        try:
            return code.rules()
        finally:
            self._stamps |= {path: _stamp(path) for path in _files_used(self.path, sys.exception())} | self._stamps

    def read(self) -> "RuleCode":
        self._stamps = {path: _stamp(path) for path in self._stamps}  # first, so that a save meanwhile is noticed
        return RuleCode(self.path, read_bytes(self.path, MAX_RULE_FILE_BYTES, "a file of rules"))

    def changed(self) -> bool:
        """Whether the file, or one beside it that it imports, has been saved since the last attempt to load it."""
        return any(_stamp(path) not in (None, stamp) for path, stamp in self._stamps.items())


def _stamp(path: Path) -> Stamp | None:
    """Numbers that change whenever a file is saved.

    Returns None while the file is missing or empty, as it is for a moment when an editor saves it.
    """
    with contextlib.suppress(OSError, ValueError):
        if (status := path.stat()).st_size:
            return status.st_mtime_ns, status.st_size, status.st_ino
    return None


@dataclass(frozen=True)
class RuleCode:
    """The text of a file of rules at one moment. Unlike the classes in it, the text can be sent to another process."""

    path: Path
    text: bytes

    def rules(self) -> list[Rule]:
        """Run the text, and return an instance of each rule that it defines.

        Any error is raised as an `InputError`, whose `__cause__` has the original traceback.
        """
        try:
            with _module_for(self.path) as module:
                exec(compile(self.text, str(self.path), "exec", dont_inherit=True), vars(module))
                kinds = _classes_in(module)
                rules = [self._instantiate(kind) for kind in kinds if not inspect.isabstract(kind)]
        except (Exception, SystemExit) as error:
            raise InputError(self._explained(error)) from error
        if not rules:
            advice = "Write a subclass of game.Rule with a method apply(self, boids, perception)."
            raise InputError(f"{shown(self.path)} defines no rule. {advice}")
        return rules

    def _instantiate(self, kind: type[Rule]) -> Rule:
        """Make an instance of a rule. If its class needs arguments, the error gives the line to correct."""
        try:
            inspect.signature(kind).bind()
        except TypeError as error:
            message = f"{kind.__name__} is made with no arguments. Give them defaults, or use game.setting"
            code = getattr(kind.__init__, "__code__", None)
            lines = self.text.decode(errors="replace").splitlines()
            found = (n for n, line in enumerate(lines, 1) if line.lstrip().startswith(f"class {kind.__name__}("))
            line = code.co_firstlineno if code and code.co_filename == str(self.path) else next(found, 1)
            raise _NeedsArguments(f"{message} ({error}).", line) from error
        return kind()

    def _explained(self, error: BaseException) -> str:
        """The message for an error, with the last line that was reached in the user's file."""
        frames = traceback.walk_tb(error.__traceback__)
        lines = [line for frame, line in frames if frame.f_code.co_filename == str(self.path)]
        message = str(error) if isinstance(error, InputError) else f"{type(error).__name__}: {error}"
        if isinstance(error, SyntaxError | ValueError) and not lines and not _is_utf_8(self.text):
            return f"Cannot load {shown(self.path)}. {NOT_UTF_8}"
        if isinstance(error, _NeedsArguments):
            message, line = error.args
            lines.append(line)
        elif isinstance(error, SyntaxError) and error.filename == str(self.path):
            message = f"{type(error).__name__}: {error.msg}"
            lines.append(error.lineno or 1)
        return f"Cannot load {shown(self.path)}{f', line {lines[-1]}' if lines else ''}. {message}"


class _NeedsArguments(TypeError):
    """A rule's class cannot be called without arguments. `args` holds the message and the line number."""


def _is_utf_8(text: bytes) -> bool:
    return b"\0" not in text and text.decode(errors="ignore").encode() == text


def is_loading() -> bool:
    """Whether a file is being run only for its rules, so that a `game.play` in it should open no window."""
    return _loading.get()


@contextlib.contextmanager
def _module_for(path: Path) -> Iterator[types.ModuleType]:
    """A new, empty module in which to run the file. Its code may import the files beside it, which are read afresh.

    Their folder goes last on `sys.path`, so that a user's file named random.py does not hide the standard module.
    """
    module = types.ModuleType(f"flockyard_rules_{zlib.crc32(bytes(path.absolute())):08x}")
    module.__file__ = str(path)
    folder = str(path.absolute().parent)
    sys.modules[module.__name__] = module  # dataclasses and pickle look for it there
    if folder not in sys.path:
        sys.path.append(folder)
    for name in _modules_beside(path):
        del sys.modules[name]
    importlib.invalidate_caches()
    token = _loading.set(True)
    # Python would trust its compiled copy of a file that is saved again within the same second, so make none.
    keeps_no_copies, sys.dont_write_bytecode = sys.dont_write_bytecode, True
    try:
        yield module
    finally:
        sys.dont_write_bytecode = keeps_no_copies
        _loading.reset(token)


def _modules_beside(path: Path) -> dict[str, Path]:
    """The files of the modules that have been imported from the folder of this file, by their names."""
    files = {}
    for name, module in list(sys.modules.items()):
        file = Path(getattr(module, "__dict__", {}).get("__file__") or "")
        top = path.absolute().parent / name.partition(".")[0]
        if top.name not in ("game", "__main__") and (file == top.with_name(f"{top.name}.py") or top in file.parents):
            files[name] = file
    return files


def _files_used(path: Path, error: BaseException | None) -> set[Path]:
    """The files beside this one that it has imported. If it failed, the one in which it failed is among them."""
    files = set(_modules_beside(path).values())
    if error and (cause := error.__cause__):
        names = [frame.f_code.co_filename for frame, _ in traceback.walk_tb(cause.__traceback__)]
        names += [cause.filename or ""] if isinstance(cause, SyntaxError) else []
        files |= {file for file in map(Path, names) if path.absolute().parent in file.parents}
    return files


def _classes_in(module: types.ModuleType) -> list[type[Rule]]:
    """The subclasses of `Rule` that a module defines, in the order written. Imported ones are left out."""
    kinds = (each for each in vars(module).values() if isinstance(each, type) and issubclass(each, Rule))
    return list(dict.fromkeys(kind for kind in kinds if kind.__module__ == module.__name__))
