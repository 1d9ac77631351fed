"""Writes raw frames as PNG, GIF or MP4. A frame is rows of 4 bytes a pixel: blue, green, red and one unused.

Videos are encoded by another process, so that the work never holds Python's global interpreter lock in the game.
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

from game import preflight
from game.compute.processes import start_in_background
from game.sim.base.errors import InputError
from game.storage import atomic

Size = tuple[int, int]

FORMATS = {"gif": 20, "mp4": 30}  # frames a second; each divides the tick rate, and GIF times are in 1/100 s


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
    """The encoder takes no more frames. The `writing` block catches this, and raises an error with the reason."""


def write_png(path: Path, frame: bytes | memoryview, size: Size, make_folder: bool = False) -> None:
    from PIL import Image  # slow to import, and seldom needed

    with atomic.replacing(path, make_folder) as temporary:
        Image.frombytes("RGB", size, bytes(frame), "raw", "BGRX").save(temporary, "PNG")


def has_mp4() -> bool:
    return importlib.util.find_spec("imageio_ffmpeg") is not None


def check_available(kind: str) -> None:
    if kind == "mp4" and not has_mp4():
        command = preflight.pip_command("install", "imageio-ffmpeg")
        raise InputError(f"MP4 needs the 'video' extra, and a GIF does not. To install it, run: {command}")


@contextlib.contextmanager
def writing(path: Path, kind: str, size: Size, make_folder: bool = False) -> Iterator[VideoWriter]:
    """Yield a writer for frames of one size. The video replaces `path` if the block raises no error."""
    check_available(kind)
    with atomic.replacing(path, make_folder) as temporary, tempfile.TemporaryFile() as log:
        command = (_gif_command if kind == "gif" else _mp4_command)(temporary, size, FORMATS[kind])
        encoder = start_in_background(command, stdin=subprocess.PIPE, stdout=log, stderr=log)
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
        if encoder.returncode or not temporary.stat().st_size:  # ffmpeg can fail and still exit with 0
            log.seek(0)
            reason = log.read().decode(errors="replace").strip().rpartition("\n")[2][:200]
            raise atomic.refusal(path, reason or "the encoder stopped")


def _gif_command(temporary: Path, size: Size, rate: int) -> list[str]:
    script = Path(__file__).with_name("gif_encoder.py")
    return [sys.executable, "-P", str(script), str(temporary), *map(str, (*size, rate))]


def _mp4_command(temporary: Path, size: Size, rate: int) -> list[str]:
    import imageio_ffmpeg

    try:
        program = imageio_ffmpeg.get_ffmpeg_exe()
    except RuntimeError as error:
        raise InputError(f"The 'video' extra is installed, but has no ffmpeg for this computer: {error}") from error
    source = f"-f rawvideo -pix_fmt bgr0 -s {size[0]}x{size[1]} -r {rate} -i pipe:0"
    # H.264 needs even sides, and players assume the colours of high-definition video unless told otherwise.
    picture = "-vf crop=trunc(iw/2)*2:trunc(ih/2)*2:0:0,scale=out_color_matrix=bt709 -colorspace bt709 -pix_fmt yuv420p"
    codec = "-c:v libx264 -preset veryfast -crf 20 -movflags +faststart -f mp4"
    return [program, *f"-y -loglevel error {source} {picture} {codec}".split(), f"file:{temporary}"]
