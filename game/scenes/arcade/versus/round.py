"""The scene in which the rounds of Versus are played. It takes its orders from three seats, and not from one player."""

import dataclasses

from game.arcade.bots.versus import Bot
from game.arcade.versus.match import Match
from game.scenes.arcade.effects import GameEffects
from game.scenes.arcade.game import GameScene
from game.scenes.arcade.modes.versus import VersusMode
from game.scenes.arcade.versus.seats import Seat, is_seated, orders_from
from game.scenes.scene import Exit, Scene
from game.storage.toml import grounds
from game.ui import Layout, Pointer
from game.ui.input.devices import Device

HINT = "Catch prey inside your ring to score. When the ring is full, fling your followers ahead"


class VersusScene(GameScene):
    mode: VersusMode

    def __init__(self, seats: list[Seat], seed: int, back: Scene | Exit = Exit.MENU) -> None:
        super().__init__(VersusMode(Match(grounds.built_in(), seed), seats, back), GameEffects())
        self.mode.played_in = self
        self._seats = seats
        self._missing: set[int] = set()  # the seats whose pads have been pulled out
        self._make_bots()

    def enter(self) -> None:
        super().enter()
        self.ui.devices.on_press = self._take_over
        if self.mode.is_over():  # the players are back from watching the round again
            self._show_ending()

    def run_changed(self) -> None:
        super().run_changed()
        self._make_bots()

    def _make_bots(self) -> None:
        seed = self.simulation.seed
        self._bots = [Bot(number, seat.strength, seed) for number, seat in enumerate(self._seats)]

    def layout(self) -> Layout:
        devices = [each.device for each in self._seats if each.device]
        keys = [(each.name, each.instructions) for each in devices]
        return dataclasses.replace(super().layout(), help=list(dict.fromkeys(keys)))

    def layout_key(self) -> object:
        return None  # the controls stay the same, whichever pilots are away

    def hint(self) -> str:
        return HINT

    def point(self, pointer: Pointer) -> None:
        """The mouse belongs to a seat, and cannot move the camera."""

    def apply_input(self) -> None:
        if self.mode.is_over():
            return
        for number, seat in enumerate(self._seats):
            if seat.device and number not in self._missing:
                orders = orders_from(seat.device, number, self.ui, self.workspace)
            else:
                orders = self._bots[number].orders(self.state)
            for order in orders:
                self.simulation.do(order, same_gesture=True)

    def tick(self) -> None:
        super().tick()
        self.ui.devices.forget_taps()

    def update(self, seconds: float) -> None:
        devices = self.ui.devices
        missing = {k for k, seat in enumerate(self._seats) if seat.device and not devices.is_present(seat.device)}
        if missing - self._missing:
            self.pause()
        self._missing = missing
        super().update(seconds)

    def _take_over(self, device: Device) -> bool:
        """Give a seat whose pad is missing to a pad that has no seat."""
        if device.pad is None or not self._missing or is_seated(device, self._seats):
            return False
        number = min(self._missing)
        self._missing.remove(number)
        self._seats[number].device = device
        self.ui.toast(f"This pad now leads {self.state.species[number].name.capitalize()}.")
        return True
