"""What the GIF encoder keeps of a picture, as Pillow reads it back."""

import io

import numpy as np
from PIL import Image, ImageSequence

from game.storage.gif_encoder import encode


def round_trip(frames):
    """The frames of a GIF made from (n, rows, columns, 3) pixels, and its size in bytes."""
    file = io.BytesIO()
    encode([Image.fromarray(each).tobytes("raw", "BGRX") for each in frames], frames.shape[2:0:-1], 20, file)
    size = file.tell()
    with Image.open(file) as gif:
        return np.array([np.asarray(each.convert("RGB")) for each in ImageSequence.Iterator(gif)]), size


def speckled(random, *shape):
    """Pixels of 64 colours, far enough apart for a palette to hold each of them."""
    return (60 * random.integers(0, 4, (*shape, 3))).astype(np.uint8)


def test_a_background_that_stands_still_is_stored_once_and_a_moving_thing_leaves_no_smear():
    frames = np.repeat(speckled(np.random.default_rng(0), 1, 100, 200), 20, axis=0)
    for number, frame in enumerate(frames):
        frame[40:60, 8 * number : 8 * number + 20] = 255
    shown, size = round_trip(frames)
    assert np.array_equal(shown, frames)
    assert size < 3 * round_trip(frames[:1])[1]


def test_a_busy_picture_loses_rare_shades_but_not_its_smooth_areas():
    random = np.random.default_rng(0)
    frames = np.zeros((12, 400, 600, 3), np.uint8)
    faint = random.random(frames.shape[:3]) < 0.2
    frames[faint] = 16 * random.integers(0, 2, (faint.sum(), 3)) + (0, 16, 0)  # too bright to be smooth
    for number, frame in enumerate(frames):
        frame[100:140, 45 * number : 45 * number + 40] = (0, 16, 32)
    shown, size = round_trip(frames)
    assert size < 0.85 * len(frames) * round_trip(frames[:1])[1]
    assert all(tuple(frame[120, 45 * number + 20]) == (0, 16, 32) for number, frame in enumerate(shown))
    assert np.abs(shown.astype(int) - frames).max() <= 32
