"""A program that turns raw frames on its standard input into a GIF: `gif_encoder.py FILE WIDTH HEIGHT RATE`.

It writes each frame as it arrives, with its own palette. Pillow's `Image.save` would hold all the frames in memory.
"""

import itertools
import sys
from collections.abc import Iterable
from typing import BinaryIO

from PIL import GifImagePlugin, Image

MAX_GIF_SIDE = 800  # pixels
MAX_FRAME_DURATION = 655_350  # milliseconds: the longest that a GIF can show one picture


def encode(frames: Iterable[bytes], size: tuple[int, int], rate: int, file: BinaryIO) -> None:
    """Write a GIF that loops. A frame that repeats is stored once, and shown for longer."""
    for number, (frame, repeats) in enumerate(itertools.groupby(frames)):
        picture = Image.frombytes("RGB", size, frame, "raw", "BGRX")
        picture.thumbnail((MAX_GIF_SIDE, MAX_GIF_SIDE), Image.Resampling.HAMMING)
        picture = picture.quantize(method=Image.Quantize.FASTOCTREE)
        duration = min(sum(1 for _ in repeats) * 1000 // rate, MAX_FRAME_DURATION)
        if number == 0:
            file.writelines(GifImagePlugin.getheader(picture, info={"loop": 0})[0])
        file.writelines(GifImagePlugin.getdata(picture, duration=duration, include_color_table=True))
    if file.tell():
        file.write(b";")  # marks the end of a GIF


def main(path: str, width: str, height: str, rate: str) -> None:
    size = int(width), int(height)
    with open(path, "wb") as file:
        encode(iter(lambda: sys.stdin.buffer.read(4 * size[0] * size[1]), b""), size, int(rate), file)


if __name__ == "__main__":
    main(*sys.argv[1:])
