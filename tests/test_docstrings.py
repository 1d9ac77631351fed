"""The examples in the docstrings run, and the modules and files that docstrings and comments name exist."""

import ast
import doctest
import importlib
import io
import pkgutil
import re
import tokenize

import pytest

import game
from tests.commands import ROOT

SOURCES = {
    path.relative_to(ROOT).as_posix(): path.read_text(encoding="utf-8") for path in sorted(ROOT.glob("game/**/*.py"))
}
MODULES_WITH_EXAMPLES = [
    file.removesuffix(".py").removesuffix("/__init__").replace("/", ".")
    for file, source in SOURCES.items()
    if ">>> " in source
]


@pytest.mark.parametrize("name", MODULES_WITH_EXAMPLES)
def test_the_examples_of_a_module_run(name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)  # some examples write files
    results = doctest.testmod(importlib.import_module(name), verbose=False)
    assert results.attempted > 0
    assert results.failed == 0


@pytest.mark.parametrize("name", game.__all__)
def test_a_public_name_has_an_example(name):
    public = getattr(game, name)
    assert doctest.DocTestParser().get_examples(public.__doc__)
    assert public.__module__ in MODULES_WITH_EXAMPLES  # so the test above runs it


def comments_and_docstrings(source):
    for token in tokenize.generate_tokens(io.StringIO(source).readline):
        if token.type == tokenize.COMMENT:
            yield token.string
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.Module | ast.ClassDef | ast.FunctionDef):
            yield ast.get_docstring(node) or ""


def broken_references(source):
    """The names in backticks that lead nowhere: dotted ones that start with `game.`, and paths that end in `.py`.

    A path may leave out its first folders, as in `tick.py` or `sim/tick.py`.
    """
    broken = []
    for text in comments_and_docstrings(source):
        for quoted in re.findall(r"`([^`]+)`", text):
            if re.fullmatch(r"[\w/]+\.py", quoted):
                if not file_exists(quoted):
                    broken.append(quoted)
            elif (dotted := re.match(r"game(\.\w+)+", quoted)) and not name_exists(dotted[0]):
                broken.append(quoted)
    return broken


def file_exists(path):
    return (ROOT / path).is_file() or any(file.endswith(f"/{path}") for file in SOURCES)


def name_exists(dotted):
    try:
        pkgutil.resolve_name(dotted)
    except (ImportError, AttributeError):
        return False
    return True


def test_a_reference_to_something_that_is_missing_is_noticed():
    source = (
        '"""See `sim/tick.py`, `app/tick.py` and `game.create(name)`."""\nx = 1  # `game.sim.tick`, `game.sim.tock`\n'
    )
    assert sorted(broken_references(source)) == ["app/tick.py", "game.sim.tock"]


def test_the_modules_and_files_that_comments_name_exist():
    may_name_one = re.compile(r"`game\.|\.py`")  # parsing only these files saves most of the time
    broken = [
        (file, name)
        for file, source in SOURCES.items()
        if may_name_one.search(source)
        for name in broken_references(source)
    ]
    assert broken == []
