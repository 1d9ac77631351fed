"""Calls one of users' rules, and checks what it asks for."""

import dataclasses
import zlib

from game.sim.base.errors import InputError
from game.sim.base.units import Vectors
from game.sim.boids.custom import mistakes
from game.sim.boids.custom.action import Action, note_action, steering_of
from game.sim.boids.custom.call import Call, current_call
from game.sim.boids.custom.layer import check_values
from game.sim.boids.custom.memory import keep_memories
from game.sim.boids.custom.outcome import Outcome
from game.sim.boids.rules import Rule
from game.sim.boids.view import CHANGES_NOTHING, Boids
from game.sim.model.state import State
from game.sim.neighbours.perception import Perception


def run(name: str, rule: Rule, state: State, perception: Perception, outcome: Outcome) -> Vectors:
    """Return the rule's steering vectors, and add all else that it asks for to `outcome`. The state is not changed.

    An error from the rule is raised again, with a note that `mistakes.failure_of` can read.
    """
    call = Call(name, state, outcome)
    token = current_call.set(call)
    try:
        return _run(rule, call, perception)
    except Exception as error:
        if type(error) is ValueError and "read-only" in str(error):
            clearer = InputError(f"The rule {name} wrote to an array that it can only read. {CHANGES_NOTHING}")
            raise mistakes.blamed(clearer.with_traceback(error.__traceback__), name, rule) from None
        mistakes.blamed(error, name, rule)
        raise
    finally:
        current_call.reset(token)


def _run(rule: Rule, call: Call, perception: Perception) -> Vectors:
    state = call.state
    # A record keeps its value until the rule gives it another.
    call.outcome.records |= {key: value for key, value in state.records.items() if key.startswith(f"{call.name}.")}
    entropy = state.rng.seed, state.tick, zlib.crc32(call.name.encode())
    checksums = mistakes.array_checksums(rule, state.tick)

    answer = rule.apply(Boids(lambda: state), dataclasses.replace(perception, _entropy=entropy))

    mistakes.warn_of_changed_arrays(call.name, rule, checksums, state.tick)
    if answer is None:
        raise InputError(
            f"The rule {call.name} returned nothing. End `apply` with `return`, and then its steering vectors or a "
            "game.Action. An empty game.Action() leaves the boids alone."
        )
    if isinstance(answer, Action):
        note_action(answer, call)
        steering = steering_of(answer.steer, call, verb="steer by")
    else:
        steering = steering_of(answer, call)
    keep_memories(rule, call)
    check_values(rule, call)
    return steering
