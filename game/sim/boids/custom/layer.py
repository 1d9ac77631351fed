"""`game.layer`: a layer that a user's rule reads and changes."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from game.sim.base.errors import InputError, brief
from game.sim.base.space import Space
from game.sim.base.units import Scalars
from game.sim.base.vectors import read_only
from game.sim.boids.custom.call import Call, Declared, checked, current_call, declared_by
from game.sim.layers import use
from game.sim.layers.grid import grid_for
from game.sim.model.layer import MAX_VALUE, Layer, new_layer

MAX_AMOUNT = 1e9  # that a rule may take or add at once

Numbers = NDArray[np.float64]


def layer(**settings: object) -> Any:
    """Declare a layer in a rule's class. It has the name of the attribute, and `apply` finds a `RuleLayer` there.

    If the world has a layer of that name, the rule uses it as it is. Otherwise one is added, with these settings.

    >>> import game
    >>> class Graze(game.Rule):
    ...     moss = game.layer(fill=1)
    ...
    ...     def apply(self, boids, perception):
    ...         print(self.moss.take(boids.position, 0.25))
    ...         return game.Action()
    >>> world = game.create("empty", rules=[Graze()])
    >>> world.add_boids("red", [(0.5, 0.5)])
    >>> world.step()
    [0.25]
    >>> print(world.layers["moss"].min())
    0.75
    """
    Layer("any").changed(settings)  # only to check them
    return _Layer(settings)


class RuleLayer:
    """A layer as a rule uses it. Positions run from 0 to 1, as `boids.position` does, and have the shape (n, 2)."""

    def __init__(self, name: str, values: Scalars, paint: Scalars, space: Space) -> None:
        self._name = name
        self._values = values
        self._paint = paint
        self._space = space
        self._grid = grid_for(space.size)

    @property
    def values(self) -> Scalars:
        """All the cells, as (rows, columns) from the top left. Change them in place, or assign to this."""
        return self._values

    @values.setter
    def values(self, values: ArrayLike) -> None:
        if np.shape(values) not in ((), self._values.shape):
            shapes = f"{self._values.shape}, which is (rows, columns), not {np.shape(values)}"
            raise InputError(f"The values of the layer {self._name} must have the shape {shapes}.")
        self._values[:] = values

    @property
    def paint(self) -> Scalars:
        """What was painted, from 0 to 1, in the shape of `values`. It is what the layer grows back to."""
        return read_only(self._paint.copy())

    def at(self, positions: ArrayLike) -> Scalars:
        """The value of the cell at each position."""
        return self._values.take(self._cells(positions))

    def take(self, positions: ArrayLike, amounts: ArrayLike) -> Numbers:
        """Take up to these amounts, and return what each position got. Those on one cell share what it has."""
        cells = self._cells(positions)
        return use.take(self._values, cells, self._amounts("take", amounts, len(cells)))

    def add(self, positions: ArrayLike, amounts: ArrayLike) -> None:
        """Add an amount to the cell at each position."""
        cells = self._cells(positions)
        use.add(self._values, cells, self._amounts("add", amounts, len(cells)))

    def gradient(self, positions: ArrayLike) -> Numbers:
        """The way uphill at each position, as the rise in one world unit along x and y, by central differences."""
        grid = self._grid
        row, column = np.divmod(self._cells(positions), grid.columns)
        left, right, across = _either_side(column, grid.columns, self._space.wraps[0])
        above, below, down = _either_side(row, grid.rows, self._space.wraps[1])
        along_x = (self._values[row, right] - self._values[row, left]) / (across * grid.width)
        along_y = (self._values[below, column] - self._values[above, column]) / (down * grid.height)
        return np.column_stack([along_x, along_y])

    def _cells(self, positions: ArrayLike) -> NDArray[np.intp]:
        """A position outside the world comes round a seam, or else counts as the nearest one inside."""
        points = np.atleast_2d(np.asarray(positions, np.float64))
        if points.shape[1:] != (2,) or not np.isfinite(points).all():
            raise InputError(f"The layer {self._name} needs positions of shape (n, 2), with no NaN or infinity.")
        return self._grid.cells_at(self._space.confined(points * self._space.size))

    def _amounts(self, verb: str, given: ArrayLike, count: int) -> Numbers:
        who = f"The amounts to {verb} on the layer {self._name}"
        amounts = checked(who, "be", np.full(count, given) if np.ndim(given) == 0 else given, (count,), MAX_AMOUNT)
        if (amounts < 0).any():
            raise InputError(f"{who} must not be negative. Use `take` to lower a cell, and `add` to raise it.")
        return amounts


def _either_side(index: NDArray[np.intp], count: int, wraps: bool) -> tuple[NDArray[np.intp], ...]:
    """Along one axis: the cells before and after these, and how many cells apart the two are."""
    if wraps:
        return (index - 1) % count, (index + 1) % count, np.full(len(index), 2)
    before = np.maximum(index - 1, 0)
    after = np.minimum(index + 1, count - 1)
    return before, after, np.maximum(after - before, 1)


class _Layer(Declared):
    def __init__(self, settings: dict[str, object]) -> None:
        self.settings = settings

    def __get__(self, rule: object, owner: type) -> object:
        if rule is None:
            return self
        if (call := current_call.get()) is None:
            raise InputError(
                f"The layer {self.name} belongs to a world, so only `apply` can use it. "
                f'A script reads it as world.layers["{self.name}"], and changes it with world.paint.'
            )
        if self.name not in call.state.cells:
            raise InputError(
                f"This world has no layer {brief(self.name)} now. A reset adds it again, if there is room."
            )
        if self not in call.used:
            cells = call.state.cells[self.name]
            values = call.outcome.layers.setdefault(self.name, cells.values.copy())
            call.used[self] = RuleLayer(self.name, values, cells.paint, call.state.space)
        return call.used[self]

    def __set__(self, rule: object, value: object) -> None:
        raise InputError(
            f"The layer {self.name} cannot be replaced. In `apply`, assign to self.{self.attribute}.values."
        )


def check_values(rule: object, call: Call) -> None:
    """Raise `InputError` if a rule has left a value in one of its layers that no layer can hold."""
    for each in declared_by(rule, _Layer):
        if each in call.used:
            values = call.outcome.layers[each.name]
            if not 0 <= values.min() <= values.max() <= MAX_VALUE:
                raise InputError(f"The layer {each.name} holds amounts, so no cell may be negative, NaN or infinite.")


def layers_of(rule: object) -> dict[str, dict[str, object]]:
    """The settings of each layer that a rule declares, by the layer's name."""
    return {each.name: each.settings for each in declared_by(rule, _Layer)}


def missing_layers(rule: object, present: Sequence[Layer]) -> tuple[Layer, ...]:
    """The layers that must be added to those that a world has, before it can run this rule."""
    added: list[Layer] = []
    for name, settings in layers_of(rule).items():
        if all(each.name != name for each in (*present, *added)):
            added.append(new_layer(name, [*present, *added]).changed(settings))
    return tuple(added)
