"""Connects the names in the key table, such as "pause", to the functions that carry them out."""

from game.ui.widgets.control import Action


class Actions:
    """The actions of the current scene. A hotkey and a button with the same name run the same function."""

    def __init__(self) -> None:
        self.bound: dict[str, Action] = {}

    def let_go(self) -> bool:
        """Ask the scene to let go of one thing that the player holds, and return whether there was any."""
        return "let_go" in self.bound and bool(self.bound["let_go"]())

    def run(self, action: str | Action) -> None:
        """Run a function, or the function that is bound to a name. A name that is not bound does nothing."""
        function = self.bound.get(action) if isinstance(action, str) else action
        if function:
            function()
