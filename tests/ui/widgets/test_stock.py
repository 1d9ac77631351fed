"""The controls are pygame_gui's widgets, styled by the theme."""

import ast
import re
from pathlib import Path

import pygame_gui
from pygame_gui.elements import UIButton, UIHorizontalSlider, UILabel, UIPanel

from game import ui
from game.render import palette
from game.ui.widgets import manager


def widgets(game, label, kind):
    return [each for each in game.find(label).widgets.values() if isinstance(each, kind)]


def test_the_widgets_show_what_the_scene_holds(game):
    game.slide("Cohesion", 1)
    game.press("space")
    game.scene.ticks = 42
    game.frames(6)
    assert [each.text for each in widgets(game, "Play", UIButton)] == ["Play"]
    assert [each.text for each in widgets(game, "Red", UILabel)] == ["Red", "42"]
    assert [each.get_current_value() for each in widgets(game, "Cohesion", UIHorizontalSlider)] == [1]
    assert isinstance(game.ui.panels[0].widget, UIPanel)


def test_a_button_takes_its_colour_from_the_theme(game, monkeypatch):
    monkeypatch.setitem(manager.theme()["defaults"]["colours"], "normal_bg", "#123456")
    game.resize(1920, 1080)
    button = game.find("Reset").rect
    assert game.app.shell.screen.get_at((button.centerx, button.top + 2))[:3] == (0x12, 0x34, 0x56)


def test_the_theme_has_the_palette_of_what_is_painted():
    codes = {palette.rgb(code) for code in re.findall(r"#[0-9A-F]{6}", str(manager.theme()))}
    assert {value for name, value in vars(palette).items() if name.isupper()} <= codes


def test_words_are_never_translated(game):
    game.ui.open(ui.Dialog("Card", [ui.Text("pygame-gui.OK")]))
    game.frames()
    (label,) = widgets(game, "pygame-gui.OK", UILabel)
    assert label.drawable_shape.theming["text"] == "pygame-gui.OK"


def test_no_private_method_of_pygame_gui_is_used():
    def methods(folder):
        trees = [ast.parse(path.read_text("utf-8")) for path in Path(folder).rglob("*.py")]
        return {each.name for tree in trees for each in ast.walk(tree) if isinstance(each, ast.FunctionDef)}

    private = {name for name in methods(Path(pygame_gui.__file__).parent / "elements") if re.match("_[a-z]", name)}
    private |= {name for name in methods(Path(pygame_gui.__file__).parent / "core") if re.match("_[a-z]", name)}
    source = "".join(path.read_text("utf-8") for path in Path(ui.__file__).parent.rglob("*.py"))
    assert "_set_image" in private
    assert not private & set(re.findall(r"(\w+)\(", source))
