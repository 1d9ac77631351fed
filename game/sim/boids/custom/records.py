"""`Rule.record`: the numbers that a user's rule measures. They are kept in `State.records`, as `rule.name`."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from game.sim.base.errors import InputError, brief
from game.sim.boids.custom.call import current_call

LARGEST = 1e100
MAX_RECORDS = 64  # in a world. Each is a column of its history.


def record(values: Mapping[str, Any]) -> None:
    if (call := current_call.get()) is None:
        raise InputError("Only a rule's `apply` can call self.record.")
    for name, value in values.items():
        column = f"{call.name}.{name}"
        if column.lower() in call.state.rule_settings:
            raise InputError(f"{brief(column)} is a setting already. Record the value under another name.")
        if not name.isidentifier():
            raise InputError(f"A record's name must be one word of letters, digits and _, not {brief(name)}.")
        if np.ndim(value) != 0 or np.asarray(value).dtype.kind not in "biuf":
            raise InputError(
                f"The record {name} must be one number, such as a .mean() or a .sum(), not {brief(value)}."
            )
        call.outcome.records[column] = float(value) if abs(float(value)) <= LARGEST else None  # NaN is no value either
    if len(call.state.records | call.outcome.records) > MAX_RECORDS:
        raise InputError(f"A world keeps at most {MAX_RECORDS} records. Use the same names in every tick.")
