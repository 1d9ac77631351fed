"""`game.Action`: what a user's rule may return in place of steering vectors."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from game.sim.base.errors import InputError, brief
from game.sim.base.units import Flags, Vectors
from game.sim.base.vectors import as_vectors, zeros
from game.sim.boids.custom.call import Call, checked
from game.sim.boids.custom.outcome import UNCHANGED
from game.sim.model.species import index_of

MAX_STEERING = 1e6  # a longer steering vector could overflow when it is squared
MAX_VELOCITY = 50.0  # world units a second, on each axis. That is nearly a world's height in a tick.


@dataclass(frozen=True, kw_only=True, eq=False)
class Action:
    """What a rule wants to happen to the boids. Every part is optional, and has a row for each boid.

    It acts on the boids for whose species the rule's weight is not 0. Here the boids on the left turn blue, and those
    on the right die:

    >>> import game
    >>> class Divide(game.Rule):
    ...     def apply(self, boids, perception):
    ...         on_the_left = boids.position[:, 0] < 0.5
    ...         return game.Action(become={"blue": on_the_left}, die=~on_the_left)
    >>> world = game.create("empty", rules=[Divide()])
    >>> world.add_boids("red", [(0.2, 0.5), (0.8, 0.5)])
    >>> world.step()
    >>> world.counts()
    {'red': 0, 'blue': 1, 'green': 0}
    """

    steer: ArrayLike | None = None  # the same as returning these vectors by themselves
    velocity: ArrayLike | None = None  # in world units a second. It replaces all steering, but walls still stop a boid.
    die: ArrayLike | None = None  # True for each boid that dies
    breed: ArrayLike | None = None  # True for each boid that has a child
    become: Mapping[str, ArrayLike] | None = None  # for each new species, True for each boid that changes to it


def steering_of(given: ArrayLike | None, call: Call, verb: str = "return") -> Vectors:
    shape = call.state.boids.position.shape
    if given is None:
        return zeros(*shape)
    return as_vectors(checked(f"The rule {call.name}", verb, given, shape, MAX_STEERING))


def note_action(action: Action, call: Call) -> None:
    """Add one rule's action to those of the rules before it. Where two disagree, the later rule wins."""
    state = call.state
    outcome = call.outcome
    outcome.has_actions = True
    is_ruled = state.per_boid([weight != 0 for weight in state.custom_weights[call.name]]) > 0

    def chosen(part: str, mask: ArrayLike) -> Flags:
        return is_ruled & _as_flags(f"`{part}` of the rule {call.name}", mask, len(state.boids))

    if action.velocity is not None:
        who = f"`velocity` of the rule {call.name}"
        velocity = checked(who, "be", action.velocity, state.boids.position.shape, MAX_VELOCITY)
        outcome.velocity = np.where(
            is_ruled[:, None], velocity, np.nan if outcome.velocity is None else outcome.velocity
        )
    if action.die is not None:
        outcome.die = chosen("die", action.die) | (False if outcome.die is None else outcome.die)
    if action.breed is not None:
        outcome.breed = chosen("breed", action.breed) | (False if outcome.breed is None else outcome.breed)
    if action.become is not None:
        if not isinstance(action.become, Mapping):
            example = "{'wolf': boids.energy > 0.9}"
            raise InputError(f"`become` must map species to masks, such as {example}, not {brief(action.become)}.")
        if outcome.become is None:
            outcome.become = np.full(len(state.boids), UNCHANGED, np.int32)
        for species, mask in action.become.items():
            outcome.become[chosen("become", mask)] = index_of(species, state.species)


def _as_flags(who: str, mask: ArrayLike, count: int) -> Flags:
    """Numbers are refused, because a list of rows could be mistaken for a mask."""
    flags = np.asarray(mask)
    if flags.dtype != np.bool_ or flags.shape not in ((), (count,)):
        given = f"{flags.dtype} of shape {flags.shape}"
        raise InputError(f"{who} must hold True or False for each boid, as boids.energy < 0.1 does, not {given}.")
    return flags
