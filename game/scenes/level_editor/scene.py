"""The level editor: a world that stays at tick 0, a goal drawn over it, and a button to test the level."""

from dataclasses import replace
from pathlib import Path
from typing import Self

import pygame

from game.arcade.challenge import Verdict
from game.arcade.replay import Replay
from game.editing.selection_actions import SelectionActions
from game.editing.tools import Tool, Toolbox
from game.editing.tools.handles import arrow_of
from game.render.view import Highlights
from game.scenes.arcade.building_marks import draw_building_marks
from game.scenes.arcade.challenge import challenge_scene
from game.scenes.common.open_dialog import pick_file_to_open
from game.scenes.common.panel.side_panel import SidePanel
from game.scenes.common.seeds import other_seed
from game.scenes.common.slices import work_for
from game.scenes.common.world import WorldScene
from game.scenes.level_editor.building import NoChart, at_its_start, building_tools, looks_alike, start
from game.scenes.level_editor.document import DROPPED, Document
from game.scenes.level_editor.draft import Draft
from game.scenes.level_editor.goal_page import GoalPage
from game.scenes.level_editor.places import Places
from game.scenes.level_editor.share_page import SharePage
from game.scenes.level_editor.sockets import Sockets
from game.scenes.level_editor.tools_page import ToolsPage
from game.scenes.level_editor.words_page import WordsPage
from game.scenes.level_editor.zones import Zones
from game.scenes.scene import Exit, Scene
from game.sim.scenario import Scenario
from game.sim.simulation import Simulation
from game.storage.toml import challenges, scenario_export
from game.ui import Action, Button, IconButton, Layout, Pointer, Text

WORK_SLICE = 0.004  # seconds a frame, for playing the level in the background


class LevelEditorScene(WorldScene):
    """Makes a level from a copy of a world's build. The original world is not changed.

    The window has two sides: "Level" for the goal, the tools and the words, and "Build" for the world itself.
    """

    def __init__(self, simulation: Simulation, back: Scene | Exit, document: Document | None = None) -> None:
        super().__init__(simulation if document else at_its_start(simulation), building_tools)
        self._back = back
        self.document = document or Document(Draft.first(self._build(), self.state))
        self.document.notices += [f"A level cannot hold {each}." for each in scenario_export.omissions(simulation)]
        self.places = Places(self.workspace, self.document)
        self._zones = Zones(self.workspace, self.document)
        level_tools: list[Tool] = [self.places]
        if self.workspace.flat:
            level_tools += [self._zones, Sockets(self.workspace, self.document)]
        self._share = SharePage(self.document, lambda: self.ui, lambda: self.test(watching=True))
        self._pages = (
            GoalPage(self.places).tab(),
            ToolsPage(self.workspace, self.document, lambda: self.ui).tab(),
            WordsPage(self.document, lambda: self.ui).tab(),
            self._share.tab(),
        )
        self.panel = SidePanel(self.workspace, self.toolbox, NoChart(self.workspace), self.restart, self._share.tab())
        self.editing = SelectionActions(self.workspace, self.toolbox, lambda: self.ui, self.open_text)
        self._toolboxes = Toolbox(self.workspace, lambda _: level_tools), self.toolbox
        for toolbox in self._toolboxes:
            toolbox.presses_buttons = False  # no time passes here, so a button would stay down
        self.toolbox = self._toolboxes[0]
        self._committed_version = self._world_version()
        self._preview = self.simulation.fork() if self.state.sources and not len(self.state.boids) else None
        self._background_check = self.document.checking()
        self._testing = self._just_won = False

    @classmethod
    def of_file(cls, path: Path, back: Scene | Exit) -> Self:
        """Go on editing one of the player's own levels."""
        draft = Draft.of(challenges.load(path))
        return cls(start(draft.world), back, Document(draft, path))

    @property
    def draft(self) -> Draft:
        return self.document.draft

    @property
    def building(self) -> bool:
        return self.toolbox is self._toolboxes[1]

    def enter(self) -> None:
        self._show_notices()
        if self._just_won:
            self.ui.frame.show_tab("Share")
        self._testing = self._just_won = False

    def _show_notices(self) -> None:
        while self.document.notices:
            self.ui.toast(self.document.notices.pop(0), bad=True)

    # What it offers.

    def actions(self) -> dict[str, Action]:
        of_the_level: dict[str, Action] = {
            "home": self.workspace.view.fit,
            "delete": self.places.remove,
            "copy": self._share.copy,
        }
        if self.workspace.flat:
            of_the_level |= self.toolbox.actions()
        of_the_world = {
            **super().actions(),
            **self.editing.actions(),
            "reset": self.restart,
            "follow": lambda: self.ui.toast("The world stands still here, so there is nothing to follow."),
            "fly": lambda: self.ui.toast("To let the player fly, hand out Fly under Level, Tools."),
            "new_seed": lambda: self.restart(other_seed(self.simulation.seed)),
        }
        return {
            **(of_the_world if self.building else of_the_level),
            "back": lambda: self.go(self._back),
            "open": lambda: pick_file_to_open(self.ui, self.open_file),
            "pause": self._toggle_preview,
            "undo": lambda: self._undo_or_redo(undo=True),
            "redo": lambda: self._undo_or_redo(undo=False),
            "save": self._share.save_as,
        }

    def layout(self) -> Layout:
        layout = super().layout()
        document = self.document
        sides = [
            Button(
                "Level", lambda: self._show_side(0), "The goal, the tools and the words", selected=not self.building
            ),
            Button("Build", lambda: self._show_side(1), "Change the world itself", selected=self.building),
        ]
        controls = [
            IconButton("Undo", "undo", icon="undo", enabled=lambda: bool(document.done)),
            IconButton("Redo", "redo", icon="redo", enabled=lambda: bool(document.undone)),
            Button("Preview", "pause", "See the world run with no player", selected=lambda: bool(self._preview)),
            Button(
                "Test", self.test, "Play the level. Your win becomes its solution", selected=not self.draft.solution
            ),
        ]
        layout = replace(layout, title="Make a level", status=sides, controls=controls, bottom=[Text(self._status)])
        if self.building:
            return replace(layout, tabs=[tab for tab in self.panel.tabs() if tab.name != "Share"])
        return replace(layout, tabs=self._pages, tools=layout.tools if self.workspace.flat else ())

    def layout_key(self) -> object:
        species = [(each.name, each.shape) for each in self.state.species]
        present = bool(self.state.next_boid), bool(self.state.sources)
        return super().layout_key(), self.building, self.panel.layout_key(), species, present, self._status()

    def things_to_try(self) -> list[str]:
        return [
            "Under Level, choose a goal, and the tools that the player gets",
            "Under Build, change the world itself",
            "Press Preview to see what happens with no player, and Test to play it yourself",
        ]

    def hint(self) -> str:
        return self.toolbox.tool.hint() if self.toolbox.tool else ""

    def _status(self) -> str:
        if self.document.problem:
            return "Not saved: see Share"
        return ("Saved  ·  " if self.document.path else "") + ("Solved" if self.draft.solution else "Not yet won")

    def _show_side(self, side: int) -> None:
        self.toolbox.let_go()
        self.workspace.selection.select()
        self.toolbox = self._toolboxes[side]

    # The world.

    def point(self, pointer: Pointer) -> None:
        if self.building or pointer.kind != "remove":
            super().point(pointer)
        elif self.toolbox.tool:
            self.toolbox.tool.remove_at(pointer.position)

    def tick(self) -> None:
        self.toolbox.tick()
        if self._preview:
            self._preview.step()

    def update(self, seconds: float) -> None:
        if not self.ui.router.busy:
            self._commit()
        super().update(seconds)
        if self.building:
            self.panel.update(self.ui)
        self._show_notices()
        if not self.ui.editor.is_open:  # the check's result rebuilds the Share page, which would end the typing
            work_for(WORK_SLICE, self._background_check)

    def highlights(self) -> Highlights:
        shown = super().highlights()
        entity = self.workspace.selection.single
        aim = shown.aim or arrow_of(entity)
        markers = (*self.places.markers(self.ui.cursor, in_hand=self.toolbox.tool is self.places), *shown.markers)
        inspection = self.panel.selection.inspection if self.building and not self._preview else None
        return replace(shown, markers=markers, aim=aim, inspection=inspection)

    def draw(self, view: pygame.Surface, blend: float) -> None:
        """The preview is only shown. The tools go on working on the world at its start."""
        shown = self._preview or self.simulation
        self.workspace.view.draw(view, shown.state, blend if self._preview else 1.0, self.highlights())
        draw_building_marks(view, self.workspace.view, self._zones.zones, self.draft.tools)

    def restart(self, seed: int | None = None) -> None:
        self.begin(self.simulation.restarted(seed))

    def run_changed(self) -> None:
        self._toolboxes[1].renew()
        self.ui.refresh()

    def _toggle_preview(self) -> None:
        self._preview = None if self._preview else self.simulation.fork()

    def _build(self) -> Scenario:
        return replace(self.simulation.build(), seed=self.simulation.seed)

    def _world_version(self) -> object:
        return self.simulation, self.simulation.revision

    # The level.

    def _commit(self) -> None:
        """Make whatever the author has just done one step of the level's history."""
        document = self.document
        edits = self.workspace.edits.done
        if self._world_version() != self._committed_version:
            world = self._build()
            document.edit(edits[-1].label if edits else "the new start", self.draft.with_world(world))
            if not looks_alike(self.state, (fresh := start(world)).state):
                selection = self.workspace.selection.ids
                self.begin(fresh)
                self.workspace.selection.select_many(selection)
            self._show_world()
        if document.is_changed:
            problem = document.problem
            kind = self.draft.kind
            document.draft = self.draft.mended(self.state)
            if self.draft.kind != kind:
                self.ui.toast(f"The goal {kind.capitalize()} has lost what it needs, so it is now Herd.", bad=True)
            if document.commit():
                self.ui.toast(DROPPED)
            if document.problem and not problem:
                self.ui.toast(document.problem, bad=True)

    def _show_world(self) -> None:
        self._committed_version = self._world_version()
        self._preview = self._preview and self.simulation.fork()

    def _undo_or_redo(self, undo: bool) -> None:
        self.toolbox.let_go()
        self._commit()
        world = self.draft.world
        label = self.document.undo() if undo else self.document.redo()
        if self.draft.world is not world:
            self.begin(start(self.draft.world))
            self._show_world()
        self._background_check = self.document.checking()
        done, verb = ("Undid", "undo") if undo else ("Redid", "redo")
        self.ui.toast(f"{done} {label}" if label else f"There is nothing to {verb}.")

    def test(self, watching: bool = False) -> None:
        self._commit()
        if self.document.path is None:
            self.document.keep()
        self.go(
            challenge_scene(self.draft.level, self, watching, key="", on_win=self._won, back_label="Back to editing")
        )
        self._testing = True

    def _won(self, win: Replay, verdict: Verdict) -> None:
        taken = self.document.prove(win, verdict)
        self.ui.toast("This win is now the level's solution." if taken else "Your better win stays as the solution.")
        if taken and self.building:
            self._show_side(0)
        self._just_won |= taken
        self._background_check = self.document.checking()

    def leave(self) -> None:
        """Refuse to leave if that would lose an unsaved change. Leaving for a test loses nothing, as it comes back."""
        self._commit()
        if not self._testing:
            self.document.make_sure()
        self._show_notices()

    def is_waiting(self) -> bool:
        return self._testing

    def rescue(self) -> Path | None:
        return self.document.path
