"""Packets let a kernel work on several numbers at once, with the processor's SIMD instructions.

A *packet* is like a small numpy array that lives in a register. Its items are called *lanes*. It has the arithmetic,
the comparisons and the bit operators of an array, and `select`, `anywhere`, `np.abs`, `np.sqrt`, `np.rint` and
`np.floor`. `np.float32(packet)` and the like convert it. So a formula runs on packets just as it does on arrays, and
gives the same bits. A single number that meets a packet takes the packet's type. Two packets must have the same type.

The functions here say, in numpy, what they do in a kernel. `game/compute/simd/` teaches them to numba. `lanes` must
be a constant. Any processor can run any number of lanes: the compiler cuts a packet into as many registers as it needs.
"""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from game.sim.base.kernels import Numeric, formula

LANES = 16  # the usual number: 16 pixels or float32s fill one cache line, and the widest registers
TILE = 4  # a packet can also hold a square of pixels, with this many on a side

Packet = Any


def register_lanes(bits: int, registers: int = 1) -> int:
    """How many numbers of this size fill one of the processor's registers, or several. In a kernel it is a constant.

    A loop that keeps many packets at once should use one register for each, or it runs out of registers.
    """
    return 256 * registers // bits


def load(array: NDArray[Any], start: Numeric, lanes: int) -> Packet:
    """The items from `start` on. The array must have that many."""
    return array[start : start + lanes].copy()


def load_some(array: NDArray[Any], start: Numeric, lanes: int, items: Numeric) -> Packet:
    """`load`, for the end of an array. It reads no more than `items`, which is 1 or more. Any other lanes are 0."""
    found = array[start : start + min(items, lanes)]
    return np.pad(found, (0, lanes - len(found)))


def store(array: NDArray[Any], start: Numeric, packet: Packet) -> None:
    """The reverse of `load`."""
    array[start : start + len(packet)] = packet


def store_some(array: NDArray[Any], start: Numeric, packet: Packet, items: Numeric) -> None:
    """The reverse of `load_some`."""
    store(array, start, packet[:items])


def gather(array: NDArray[Any], indices: Packet) -> Packet:
    """The item at each index. No index may be negative."""
    return array[indices]


def load_tile(array: NDArray[Any], start: Numeric, pitch: Numeric, columns: Numeric, rows: Numeric) -> Packet:
    """A tile of a flat array whose rows are `pitch` apart. Lanes beyond the first `columns` and `rows` are 0."""
    tile = np.zeros((TILE, TILE), array.dtype)
    for row in range(min(rows, TILE)):
        tile[row] = load_some(array, start + row * pitch, TILE, columns)
    return tile.ravel()


def store_tile(
    array: NDArray[Any], start: Numeric, pitch: Numeric, columns: Numeric, rows: Numeric, tile: Packet
) -> None:
    """The reverse of `load_tile`."""
    for row in range(min(rows, TILE)):
        store_some(array, start + row * pitch, tile.reshape(TILE, TILE)[row], columns)


def add_bytes(a: Packet, b: Packet) -> Packet:
    """Add each byte of one packet to that of another. Each sum stops at 255."""
    return np.minimum(a.view(np.uint8).astype(int) + b.view(np.uint8), 255).astype(np.uint8).view(a.dtype)


def multiply_add(a: Packet, b: Packet, c: Packet) -> Packet:
    """`a × b + c` as one instruction. Processors round it differently, so it is for drawing and never for the state."""
    return a * b + c


def lane_numbers(lanes: int) -> Packet:
    return np.arange(lanes, dtype=np.int32)


def total(packet: Packet) -> Numeric:
    """The sum of a packet of signed integers."""
    return packet.sum(dtype=packet.dtype)


def totals(several: tuple[Packet, ...]) -> Packet:
    """A packet of `LANES`, with the `total` of packet k in lane k and 0 in the rest. It is quicker than one by one."""
    return np.pad([total(each) for each in several], (0, LANES - len(several)))


def least(packet: Packet) -> Numeric:
    """The smallest of a packet of signed integers."""
    return packet.min()


def store_chosen(array: NDArray[Any], start: Numeric, packet: Packet, condition: Packet) -> None:
    """Store, side by side, the lanes in which the condition holds.

    There must be room for the whole packet, because the places after them may get zeros or other lanes.
    """
    store(array, start, packet[condition])


def transpose(square: NDArray[Any]) -> None:
    """Swap the rows and the columns of `LANES` × `LANES` items, which lie in a flat array."""
    square[:] = square.reshape(LANES, LANES).T.ravel()


def prefetch(array: NDArray[Any], index: Numeric) -> None:
    """Start to bring an item into the processor's cache, and do not wait for it. The index may be out of bounds."""


def count(condition: Packet) -> int:
    """The number of lanes in which the condition holds."""
    return int(np.count_nonzero(condition))


def as_bits(condition: Packet) -> int:
    """A number whose bit k is set if the condition holds in lane k."""
    return sum(1 << lane for lane in np.flatnonzero(condition).tolist())


def set_bits(bits: Numeric) -> Iterator[int]:
    """The position of each bit that is set, from the lowest up. `bits` may not be negative."""
    return (position for position in range(int(bits).bit_length()) if bits >> position & 1)


@formula
def aligned_start(address: Numeric) -> Numeric:
    """How many 32-bit items after an address the next cache line starts. A packet across two lines is slow to load."""
    return -np.int64(address) // 4 % LANES


def aligned_rows(rows: int, dtype: type[np.float32 | np.int32]) -> NDArray[Any]:
    """For use outside kernels: an empty (rows, `LANES`) array, of which each row is one cache line."""
    memory = np.empty((rows + 1) * LANES, dtype)
    start = aligned_start(memory.__array_interface__["data"][0])
    return memory[start : start + rows * LANES].reshape(rows, LANES)
