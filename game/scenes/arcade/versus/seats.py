"""Who sits in each seat of Versus, and the orders that they give."""

from dataclasses import dataclass

import numpy as np

from game.arcade.bots.versus import STRENGTHS, Strength
from game.arcade.steering import is_new, steering
from game.arcade.versus.flocks import SEATS, row_of
from game.arcade.versus.referee import Fling, round_in
from game.editing.tools import Workspace
from game.sim.editing.commands import Command
from game.ui import Interface
from game.ui.input.devices import MOUSE, Device


@dataclass
class Seat:
    """A bot of this `strength` flies it, unless a player has taken it with a `device`."""

    device: Device | None = None
    strength: Strength = STRENGTHS[0]


def empty_seats() -> list[Seat]:
    return [Seat() for _ in range(SEATS)]


def is_seated(device: Device, seats: list[Seat]) -> bool:
    return any(each.device == device for each in seats)


def name_of(number: int, seats: list[Seat]) -> str:
    """What a seat's player is called on the screen. Several pads are told apart by their order."""
    device = seats[number].device
    if device is None:
        return f"{seats[number].strength.name} bot"
    alike = [k for k, each in enumerate(seats) if each.device and each.device.name == device.name]
    return f"{device.name} {alike.index(number) + 1}" if len(alike) > 1 else device.name


def orders_from(device: Device, number: int, ui: Interface, workspace: Workspace) -> list[Command]:
    """The commands for what a player is pressing now. With no key down, a pilot holds its course."""
    state = workspace.state
    row = row_of(state, number)
    if row is None:
        return []
    way, boosts, flings = ui.devices.read(device)
    if device == MOUSE and ui.cursor and (here := workspace.view.to_screen(workspace.locator.position_of(row))):
        way = tuple(np.subtract(ui.cursor, here))
    steer = steering(way, boosts, number)
    orders: list[Command] = [steer] if is_new(steer, state) else []
    if flings and round_in(state).can_fling(state, number):
        orders.append(Fling(number))
    return orders
