"""Short sounds, synthesised when first needed. With no sound card, playing one does nothing and says nothing."""

import contextlib
import math
import os
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np
import pygame
from numpy.typing import NDArray

RATE = 44_100  # samples a second
PENTATONIC = (0, 2, 4, 7, 9)  # semitones; these notes all sound good together, so many catches make a tune
HIGHEST_STEP = 10  # of that scale, which is two octaves up; any higher would be shrill
FRESH_AFTER = 6.0  # seconds for which a source must be quiet before it is heard at full volume again


@dataclass(frozen=True)
class Tune:
    """Plucked notes, one after another."""

    notes: tuple[int, ...]  # semitones from concert A
    beat: float  # seconds from one note to the next
    ring: float  # seconds for which each note sounds
    level: float  # the peak volume, from 0 to 1
    rest: float  # the least time between two playings, in seconds
    edge: float = 0.15  # the strength of the third harmonic, which makes a note harsher
    bend: float = 0.0  # the fraction by which each note's pitch slides while it sounds
    attack: float = 0.004  # seconds for a note to reach full volume; a sudden start would crackle
    noise: float = 0.0  # turns each note into a band of noise, which is this wide as a fraction of its pitch
    flourish: tuple[int, ...] = ()  # notes that are added, one for each octave, in place of rising past `HIGHEST_STEP`
    fades: float = math.inf  # seconds in which it fades to silence, if one source keeps asking for it


# A laptop's speaker gives little below 300 Hz. So a low note needs a strong `edge` to be heard.
TUNES = {
    "click": Tune((15,), 0, 0.035, 0.16, 0.04, bend=-0.3),
    "catch": Tune((3,), 0, 0.09, 0.10, 0.14, bend=0.25),
    "score": Tune((-9, 3), 0.04, 0.16, 0.3, 0.06, flourish=(-2, -5)),
    "count": Tune((-2,), 0, 0.15, 0.35, 0.1),
    "go": Tune((10,), 0, 0.4, 0.35, 0.1),
    "wave": Tune((-14, -9, -14, -9), 0.1, 0.16, 0.3, 1, edge=0.7),
    "hurt": Tune((-9, -15), 0.07, 0.3, 0.4, 0.3, edge=0.7, bend=-0.5),
    "boost": Tune((0,), 0, 0.4, 0.16, 0.45, edge=0, bend=1.6, attack=0.08, noise=0.6),
    "fling": Tune((-7,), 0, 0.22, 0.3, 0.2, edge=0.5, bend=2.2),
    "ready": Tune((10, 17), 0.07, 0.12, 0.16, 0.8, edge=0),
    "pack": Tune((-6, -5, -6), 0.07, 0.14, 0.22, 0.8, edge=0.7, bend=-0.08),
    "lost": Tune((5, 0), 0.05, 0.11, 0.15, 0.25, bend=-0.3),
    "strike": Tune((-17, -5), 0.03, 0.14, 0.35, 0.06, edge=0.8, bend=-0.4),
    "thunder": Tune((8, -2, -5, -9), 0.06, 0.7, 0.48, 0.2, edge=0.6, bend=-0.4, noise=0.7),
    "pickup": Tune((10, 15, 19, 22), 0.04, 0.18, 0.28, 0.2),
    "water": Tune((2, 9, -1, 6, 12, 4), 0.055, 0.11, 0.08, 0.36, edge=0, bend=0.8, attack=0.012, noise=0.1, fades=3),
    "switch": Tune((14, 7), 0.03, 0.035, 0.14, 0.15, edge=0.3, attack=0.002, noise=0.3, fades=4),
    "cleared": Tune((3, 10, 15), 0.08, 0.35, 0.28, 1),
    "win": Tune((3, 7, 10, 15, 19), 0.085, 0.5, 0.25, 1),
    "lose": Tune((-2, -6, -9, -14), 0.16, 0.45, 0.3, 1, edge=0.4, bend=-0.06),
}


def combo_step(combo: int, top_combo: int, catches: int) -> int:
    """The step of the "score" tune for a catch. It rises with the combo, and at the top it goes round five steps."""
    if combo < top_combo:
        return max(combo - 1, 0)
    return top_combo - 1 + catches % len(PENTATONIC)


def synthesise(tune: Tune, step: int = 0) -> NDArray[np.int16]:
    """Mono samples of a tune, raised by `step` steps of the pentatonic scale. This is additive synthesis."""
    notes = list(tune.notes)
    flourish = list(tune.flourish)
    while step > HIGHEST_STEP:  # come down an octave, and play one more note
        step -= len(PENTATONIC)
        if flourish:
            notes.insert(1, flourish.pop(0))
    octave, degree = divmod(step, len(PENTATONIC))
    age = np.arange(round(tune.ring * RATE)) / RATE
    envelope = np.minimum(age / tune.attack, 1) * (1 - age / tune.ring) ** 3
    wave = np.zeros(round(tune.beat * RATE) * (len(notes) - 1) + len(age))
    for place, note in enumerate(notes):
        pitch = 440 * 2 ** (octave + (note + PENTATONIC[degree]) / 12)
        phase = math.tau * pitch * age * (1 + tune.bend * age / (2 * tune.ring))
        tone = np.sin(phase) + tune.edge * np.sin(3 * phase)
        if tune.noise:
            tone *= _flutter(age, tune.noise * pitch, seed=place)
        start = place * round(tune.beat * RATE)
        wave[start : start + len(age)] += envelope * tone
    samples: NDArray[np.int16] = (wave * (tune.level * 32767 / np.abs(wave).max())).astype(np.int16)
    return samples


def _flutter(age: NDArray[np.floating], rate: float, seed: int) -> NDArray[np.float64]:
    """A curve that moves to a new random value `rate` times a second.

    Multiplying a tone by it is ring modulation, which spreads the tone into a band of noise about `rate` Hz wide.
    """
    values = np.random.default_rng(seed).uniform(-1, 1, math.ceil(age[-1] * rate) + 1)
    curve: NDArray[np.float64] = np.interp(age * rate, np.arange(len(values)), values)
    return curve


class Speaker:
    """Plays the tunes. `volume` returns the current volume, from 0 to 1. The sound card is opened at first use."""

    def __init__(self, volume: Callable[[], float] = lambda: 0, clock: Callable[[], float] = time.monotonic) -> None:
        self._volume = volume
        self._clock = clock
        self._works: bool | None = None  # unknown until it has been tried
        self._sounds: dict[tuple[str, int], pygame.Sound] = {}
        self._last: dict[str, float] = {}
        self._asked: dict[tuple[str, int], tuple[float, float]] = {}  # by tune and source: the first time and the last

    def play(self, name: str, step: int = 0, source: int | None = None) -> bool:
        """Start one of `TUNES`, unless it was played a moment ago. Return whether it sounds.

        `source` is a number for whatever makes the sound. One that keeps on fades away, and the others are still heard.
        """
        tune = TUNES[name]
        now = self._clock()
        volume = self._volume()
        if source is not None:
            volume *= max(1 - self._time_spent_asking(name, source, now) / tune.fades, 0)
        if not volume or now - self._last.get(name, -math.inf) < tune.rest:
            return False
        if self._works is None:
            self._works = _open_mixer()
        if self._works:
            self._last[name] = now
            if (name, step) not in self._sounds:
                self._sounds[name, step] = pygame.Sound(buffer=synthesise(tune, step).tobytes())
            self._sounds[name, step].set_volume(volume)
            self._sounds[name, step].play()
        return self._works

    def _time_spent_asking(self, name: str, source: int, now: float) -> float:
        """Note that a source asks for a tune. Return for how many seconds it has done so without a long break."""
        first, last = self._asked.get((name, source), (now, now))
        if now - last >= FRESH_AFTER:
            first = now
        self._asked[name, source] = first, now
        return now - first


def _open_mixer() -> bool:
    """Open the sound card, and return whether that worked. SDL converts our sample format to the card's."""
    try:
        with _stderr_silenced():
            pygame.mixer.init(RATE, size=-16, channels=1, buffer=512, allowedchanges=0)
    except (pygame.error, NotImplementedError):  # the second is from a pygame built without its mixer
        return False
    return True


@contextlib.contextmanager
def _stderr_silenced() -> Iterator[None]:
    """Silence standard error's file descriptor, to which ALSA writes directly when there is no sound card."""
    with contextlib.ExitStack() as restore:
        with contextlib.suppress(OSError), open(os.devnull, "wb") as nowhere:  # there may be no console at all
            original = os.dup(2)
            restore.callback(os.close, original)
            restore.callback(os.dup2, original, 2)
            os.dup2(nowhere.fileno(), 2)
        yield
