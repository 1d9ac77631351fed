"""The units of time, and the array types that the simulation passes around."""

from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

TICKS_PER_SECOND = 60
DT = 1 / TICKS_PER_SECOND  # the timestep: the length of one tick in seconds

Point: TypeAlias = tuple[float, ...]  # two or three coordinates
Scalars: TypeAlias = NDArray[np.float32]  # (n,)
Vectors: TypeAlias = NDArray[np.float32]  # (n, 2) or (n, 3), stored column by column, which makes numpy faster
Indices: TypeAlias = NDArray[np.int32]  # (n,)
Flags: TypeAlias = NDArray[np.bool_]  # (n,)
