"""The banner that names the last species standing."""

from game.scenes.time_controls import clock_time
from game.ui import Button, Dialog, Interface, Text
from game.ui.tools import Workspace


class ResultBanner:
    """It is up while hunting has left one species. A rewind, a reset or a new flock takes it away again."""

    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._winner: int | None = None
        self._dialog: Dialog | None = None

    def update(self, ui: Interface) -> None:
        state = self._workspace.state
        species = state.boids.species
        winner = int(species[0]) if state.catches and len(species) and species.min() == species.max() else None
        if winner != self._winner:
            if self._dialog:
                ui.close(self._dialog)
            self._winner, self._dialog = winner, None if winner is None else self._naming(winner)
            if self._dialog:
                ui.open(self._dialog)
                ui.speaker.play("win")

    def _naming(self, winner: int) -> Dialog:
        state = self._workspace.state
        catches = f"{state.catches:,} catch{'es' * (state.catches != 1)}"
        last_catch = clock_time(max(int(state.boids.caught_at.max()), 0))
        return Dialog(
            f"{state.species[winner].name.capitalize()} wins",
            [Text(f"The last species standing, after {catches} in {last_catch}", centred=True)],
            [Button("Play again", "new_seed", selected=True), Button("Keep watching", lambda: None, key="Esc")],
            modal=False,
            colour=self._workspace.colour_of(winner),
        )
