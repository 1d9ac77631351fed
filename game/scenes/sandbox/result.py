"""The banner that names the last surviving species, or says that all have died out."""

from game.editing.tools import Workspace
from game.scenes.common.relevance import changing_species
from game.scenes.common.time_controls import clock_time
from game.sim.model.state import State
from game.ui import Button, Dialog, Interface, Text

NOBODY = -1


def survivor(state: State) -> int | None:
    """The index of the only species left after hunting, `NOBODY` if all have died, or None if it is undecided.

    Species that become one another are states of one creature, so none of them wins by being the only one.
    """
    species = state.boids.species
    if not len(species):
        mortal = any(each.death_rate or each.hunger or each.on_catch == "eat" for each in state.species)
        return NOBODY if mortal and state.next_boid and state.tick else None
    alone = len(state.species) > 1 and species[0] == species[-1] and species.min() == species.max()
    left = int(species[0])
    return left if state.catches and alone and state.species[left].name not in changing_species(state) else None


class ResultBanner:
    """A banner that is shown while one species is left, or none. A rewind, a reset or a new flock closes it."""

    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._survivor: int | None = None
        self._dialog: Dialog | None = None

    @property
    def is_decided(self) -> bool:
        """Whether the run has been decided, even if the player has closed the banner since."""
        return self._dialog is not None

    def update(self, ui: Interface) -> None:
        if (left := survivor(self._workspace.state)) != self._survivor:
            if self._dialog:
                ui.close(self._dialog)
            self._survivor = left
            self._dialog = None if left is None else self._dialog_for(left)
            if self._dialog:
                show = ui.interrupt if self._workspace.state.pilot else ui.open
                show(self._dialog)
                if self._dialog.title.endswith(" wins"):
                    ui.speaker.play("win")

    def _dialog_for(self, left: int) -> Dialog:
        title, words = self._wording(left)
        buttons = [Button("Play again", "new_seed", selected=True), Button("Keep watching", lambda: None, key="Esc")]
        colour = Dialog.colour if left == NOBODY else self._workspace.colour_of(left)
        return Dialog(title, [Text(words, centred=True)], buttons, modal=False, colour=colour)

    def _wording(self, left: int) -> tuple[str, str]:
        """The banner's title, and the line below it."""
        state = self._workspace.state
        if left == NOBODY:
            hungry = state.any_species("hunger")
            advice = "more food or less hunger" if hungry else "more births or fewer deaths"
            return "All have died out", f"Rewind, and try {advice}"
        own = state.species[left]
        catches = "1 catch" if state.catches == 1 else f"{state.catches:,} catches"
        name = own.name.capitalize()
        if own.hunts and own.death_rate > own.birth_rate:
            return f"Only {name} is left", f"After {catches} it has no prey, and its deaths go on"
        if own.hunts and own.hunger and not own.eats:
            return f"Only {name} is left", f"After {catches} it has no prey, and it is still hungry"
        if state.any_species("lives"):  # an eaten boid leaves no record of when it was caught
            return f"{name} wins", f"The last species alive, after {catches}"
        last_catch = clock_time(max(int(state.boids.caught_at.max()), 0))
        return f"{name} wins", f"The last species standing, after {catches} in {last_catch}"
