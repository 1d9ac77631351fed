"""A program that turns raw frames on its standard input into a GIF: `gif_encoder.py FILE WIDTH HEIGHT RATE`.

It writes each frame as it arrives, with its own palette. Pillow's `Image.save` would hold all the frames in memory.

Two things keep the file small:

- A pixel that has not changed may be left transparent, so that the frame before shows through.
- Most of the bytes go on the many rare shades at the edges of things that move. While the frames are too large, such
  shades are replaced by commoner ones. Smooth areas, and whatever stands still, keep their colours.
"""

import itertools
import sys
from collections.abc import Iterable
from typing import BinaryIO

import numpy as np
from numpy.typing import NDArray
from PIL import GifImagePlugin, Image

MAX_GIF_SIDE = 800  # pixels
MAX_FRAME_DURATION = 655_350  # milliseconds: the longest that a GIF can show one picture
BYTES_PER_SECOND = 720_000  # the aim, so that ten seconds stay under 8 MB
PENALTY_STEP = 100.0  # how much the penalty rises after a frame of twice the size that is aimed for
LARGEST_PENALTY = 450.0  # any more would spoil the picture, so a very busy world makes a larger file instead
SMOOTH_STEP = 4  # levels of grey from one pixel to the next, in an area that counts as smooth
TRANSPARENT = 255  # an index in the palette; the colours have the lower ones
KEEP_FRAME = 1  # the "disposal method" that leaves a frame in place under the next


def encode(frames: Iterable[bytes], size: tuple[int, int], rate: int, file: BinaryIO) -> None:
    """Write a GIF that loops. A frame that repeats is stored once, and shown for longer."""
    compressor = FrameCompressor(BYTES_PER_SECOND / rate)
    for number, (frame, repeats) in enumerate(itertools.groupby(frames)):
        picture = Image.frombytes("RGB", size, frame, "raw", "BGRX")
        picture.thumbnail((MAX_GIF_SIDE, MAX_GIF_SIDE), Image.Resampling.HAMMING)
        duration = min(sum(1 for _ in repeats) * 1000 // rate, MAX_FRAME_DURATION)
        if number == 0:
            file.writelines(GifImagePlugin.getheader(Image.new("P", picture.size), info={"loop": 0})[0])
        file.write(compressor.compress(picture, duration))
    if file.tell():
        file.write(b";")  # marks the end of a GIF


class FrameCompressor:
    """Turns one picture after another into the frames of a GIF, each of about `budget` bytes or fewer if it can."""

    def __init__(self, budget: float) -> None:
        self._budget = budget
        self._penalty = 0.0  # see `_merged_colours`
        self._before: NDArray[np.uint32] | None = None  # the pixels of the last picture
        self._was_exact = np.zeros((1, 1), bool)  # which of them were stored with their own colour

    def compress(self, picture: Image.Image, duration: int) -> bytes:
        """The next frame, which is shown for `duration` milliseconds."""
        pixels = np.frombuffer(picture.tobytes("raw", "RGBX"), np.uint32).reshape(picture.height, picture.width)
        still = np.zeros(pixels.shape, bool) if self._before is None else pixels == self._before
        quantised = picture.quantize(TRANSPARENT, Image.Quantize.FASTOCTREE)
        palette = np.reshape(quantised.getpalette() or [], (-1, 3))
        own = np.asarray(quantised)
        merged = _merged_colours(palette, np.bincount(own.ravel(), minlength=len(palette)), self._penalty)
        whole = np.where(still | _smooth_areas(picture), own, merged[own])
        changes = np.where(still & self._was_exact, np.uint8(TRANSPARENT), whole)
        frame = min((_frame_of(indices, palette, duration) for indices in (whole, changes)), key=len)

        self._before = pixels
        self._was_exact = whole == own
        excess = len(frame) / self._budget - 1
        self._penalty = min(max(self._penalty + PENALTY_STEP * excess, 0), LARGEST_PENALTY)
        return frame


def _merged_colours(palette: NDArray[np.int64], counts: NDArray[np.intp], penalty: float) -> NDArray[np.uint8]:
    """For each colour of a palette, the index of the colour to store in its place. `counts` are their pixels.

    This is entropy-constrained quantisation (Chou, Lookabaugh and Gray, 1989). A colour that has a share p of the
    pixels takes about -log2(p) bits to store. Each colour becomes the one with the least squared error plus `penalty`
    times those bits. That changes the shares, so the choice is made a few times over.
    """
    errors = ((palette[:, None] - palette) ** 2).sum(axis=2)
    shares = counts / counts.sum()
    for _ in range(4):
        chosen: NDArray[np.intp] = (errors - penalty * np.log2(shares + 1e-15)).argmin(axis=1)
        shares = np.bincount(chosen, counts, len(palette)) / counts.sum()
    return chosen.astype(np.uint8)


def _smooth_areas(picture: Image.Image) -> NDArray[np.bool_]:
    """Which pixels are nearly as bright as each of their four neighbours."""
    grey = np.asarray(picture.convert("L"), np.int16)
    around = np.pad(grey, 1, mode="edge")
    neighbours = around[1:-1, :-2], around[1:-1, 2:], around[:-2, 1:-1], around[2:, 1:-1]
    smooth: NDArray[np.bool_] = np.all([np.abs(grey - each) <= SMOOTH_STEP for each in neighbours], axis=0)
    return smooth


def _frame_of(indices: NDArray[np.uint8], palette: NDArray[np.int64], duration: int) -> bytes:
    picture = Image.fromarray(indices)
    picture.putpalette(palette.astype(np.uint8).tobytes().ljust(3 * 256, b"\0"))
    parts = GifImagePlugin.getdata(
        picture, duration=duration, include_color_table=True, transparency=TRANSPARENT, disposal=KEEP_FRAME
    )
    return b"".join(parts)


def main(path: str, width: str, height: str, rate: str) -> None:
    size = int(width), int(height)
    with open(path, "wb") as file:
        encode(iter(lambda: sys.stdin.buffer.read(4 * size[0] * size[1]), b""), size, int(rate), file)


if __name__ == "__main__":
    main(*sys.argv[1:])
