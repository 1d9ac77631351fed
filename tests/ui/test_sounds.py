"""Sounds are short, do not repeat too quickly, and cause no error when there is no sound card."""

import numpy as np
import pytest

from game.ui.sounds import RATE, TUNES, Speaker, Tune, synthesise
from tests.commands import python


@pytest.mark.parametrize("name", TUNES)
def test_a_tune_is_short_audible_and_free_of_clicks(name):
    samples = synthesise(TUNES[name]).astype(int)
    assert len(samples) < RATE and 1000 < np.abs(samples).max() < 2**14
    assert abs(samples[0]) < 50 and abs(samples[-1]) < 50


@pytest.mark.parametrize(("step", "pitch"), [(0, 440), (3, 659), (5, 880)])
def test_a_note_has_its_pitch(step, pitch):
    spectrum = np.abs(np.fft.rfft(synthesise(Tune((0,), 0, 1, 0.5, 0), step)))
    assert spectrum.argmax() == pytest.approx(pitch, abs=1)


def test_a_flurry_of_catches_is_thinned_out_and_no_volume_is_silence():
    ticks = iter(np.arange(60) / 60)
    speaker = Speaker(lambda: 0.5, lambda: next(ticks))
    assert 2 <= sum(speaker.play("catch") for _ in range(60)) <= 1 + 1 / TUNES["catch"].rest
    assert not Speaker(lambda: 0).play("win")


def test_with_no_sound_card_nothing_is_heard_or_said():
    script = "from game.ui.sounds import Speaker; print(Speaker(lambda: 1).play('win'))"
    assert python("-c", script, SDL_AUDIODRIVER="no-such-card").communicate() == ("False\n", "")
