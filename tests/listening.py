"""Hears what a scene plays."""

from game.sim.base.units import DT
from game.ui.sounds import Speaker


class Ear(Speaker):
    """A real speaker that notes each sound that it lets through. Its clock is the time that the test has played."""

    def __init__(self, game):
        super().__init__(lambda: 0.5, lambda: self.seconds)
        self.seconds = 0.0
        self._game = game
        self._heard = []
        game.ui.speaker = self

    def play(self, name, step=0, source=None):
        sounds = super().play(name, step, source)
        if sounds:
            self._heard.append((name, self.seconds))
        return sounds

    def listen(self, ticks):
        """Play some ticks at the normal speed."""
        for _ in range(ticks):
            self.seconds += DT
            self._game.scene.tick()

    def times_of(self, name):
        return [seconds for heard, seconds in self._heard if heard == name]
