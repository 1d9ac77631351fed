"""Writes raw frames as PNG, GIF or MP4. A frame is rows of 4 bytes a pixel: blue, green, red and one unused.

Videos are encoded by another process, so that the work never holds this one's interpreter.
"""

import contextlib
import importlib.util
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import IO

from game.compute.processes import start_apart
from game.sim.base.errors import InputError
from game.storage import atomic

Size = tuple[int, int]

FORMATS = {"gif": 20, "mp4": 30}  # frames a second; each divides the tick rate, and a GIF counts in hundredths
NO_MP4 = (
    "MP4 needs the 'video' extra. Install it with: python -m pip install imageio-ffmpeg "
    "(or, in Flockyard's folder, pip install '.[video]'). A GIF needs nothing more."
)


@dataclass(frozen=True)
class VideoWriter:
    rate: int  # frames a second
    pipe: IO[bytes]

    def add(self, frame: bytes | memoryview) -> None:
        """Append a frame. This waits if the encoder is behind."""
        try:
            self.pipe.write(frame)
        except OSError as error:
            raise EncoderStopped from error


class EncoderStopped(Exception):
    """It takes no more frames. The end of the `writing` block gives the reason."""


def write_png(path: Path, frame: bytes | memoryview, size: Size, make_folder: bool = False) -> None:
    from PIL import Image  # slow to import, and seldom needed

    with atomic.replacing(path, make_folder) as draft:
        Image.frombytes("RGB", size, bytes(frame), "raw", "BGRX").save(draft, "PNG")


def has_mp4() -> bool:
    return importlib.util.find_spec("imageio_ffmpeg") is not None


def check_available(kind: str) -> None:
    if kind == "mp4" and not has_mp4():
        raise InputError(NO_MP4)


@contextlib.contextmanager
def writing(path: Path, kind: str, size: Size, make_folder: bool = False) -> Iterator[VideoWriter]:
    """A video of frames of one size. It takes the place of `path` when the block ends well."""
    check_available(kind)
    with atomic.replacing(path, make_folder) as draft, tempfile.TemporaryFile() as log:
        command = (_gif_command if kind == "gif" else _mp4_command)(draft, size, FORMATS[kind])
        encoder = start_apart(command, stdin=subprocess.PIPE, stdout=log, stderr=log)
        assert encoder.stdin is not None
        try:
            with contextlib.suppress(EncoderStopped):
                yield VideoWriter(FORMATS[kind], encoder.stdin)
            encoder.communicate()
        finally:
            encoder.kill()
            with contextlib.suppress(OSError):
                encoder.stdin.close()
            encoder.wait()
        if encoder.returncode or not draft.stat().st_size:  # ffmpeg can fail and still exit with 0
            log.seek(0)
            reason = log.read().decode(errors="replace").strip().rpartition("\n")[2][:200]
            raise atomic.refusal(path, reason or "the encoder stopped")


def _gif_command(draft: Path, size: Size, rate: int) -> list[str]:
    script = Path(__file__).with_name("gif_encoder.py")
    return [sys.executable, "-P", str(script), str(draft), *map(str, (*size, rate))]


def _mp4_command(draft: Path, size: Size, rate: int) -> list[str]:
    import imageio_ffmpeg

    try:
        program = imageio_ffmpeg.get_ffmpeg_exe()
    except RuntimeError as error:
        raise InputError(f"The 'video' extra is installed, but has no ffmpeg for this computer: {error}") from error
    source = f"-f rawvideo -pix_fmt bgr0 -s {size[0]}x{size[1]} -r {rate} -i pipe:0"
    # H.264 needs even sides, and players assume the colours of high-definition video unless told otherwise.
    picture = "-vf crop=trunc(iw/2)*2:trunc(ih/2)*2:0:0,scale=out_color_matrix=bt709 -colorspace bt709 -pix_fmt yuv420p"
    codec = "-c:v libx264 -preset veryfast -crf 20 -movflags +faststart -f mp4"
    return [program, *f"-y -loglevel error {source} {picture} {codec}".split(), f"file:{draft}"]
